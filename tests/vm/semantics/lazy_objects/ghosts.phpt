--TEST--
A ghost is initialised by the first use of its state, and by nothing else
--FILE--
<?php
#[AllowDynamicProperties]
class Row {
    public int $id;
    public array $tags = ['default'];
    public $name;
    function kind() { return 'row'; }
    function __destruct() { echo "destructs\n"; }
}
$class = new ReflectionClass(Row::class);
$uses = [
    'method' => fn($o) => $o->kind(), 'cast' => fn($o) => (array) $o, 'read' => fn($o) => $o->id,
    'write' => fn($o) => $o->name = 'x', 'append' => fn($o) => $o->tags[] = 'more', 'isset' => fn($o) => isset($o->name),
    'coalesce' => fn($o) => $o->other ?? 'none', 'dynamic' => fn($o) => $o->other = 1, 'vars' => fn($o) => get_object_vars($o),
    'unset' => function ($o) { unset($o->name); }, 'foreach' => function ($o) { foreach ($o as $key => $_) return $key; },
    'json' => fn($o) => json_encode($o), 'serialize' => fn($o) => serialize($o), 'clone' => fn($o) => (clone $o)->id,
    'bind' => function ($o) { $n = 3; $o->id = &$n; $n++; return $o->id; },
    'walk' => function ($o) { $keys = []; array_walk($o, function ($v, $k) use (&$keys) { $keys[] = $k; }); return $keys; },
];
foreach ($uses as $name => $use) {
    $ghost = $class->newLazyGhost(function (Row $row) { $row->id = 7; });
    echo $name, ' ', json_encode($use($ghost)), $class->isUninitializedLazyObject($ghost) ? " lazy\n" : "\n";
    unset($ghost);
}

$tries = 0;
$ghost = $class->newLazyGhost($initializer = function (Row $row) use (&$tries) {
    $row->name = $row->extra = "try $tries";
    if ($tries++ == 0) throw new Exception('not yet');
});
$id = new ReflectionProperty(Row::class, 'id');
$id->setRawValueWithoutLazyInitialization($ghost, 1);
$class->getProperty('tags')->skipLazyInitialization($ghost);
try { $ghost->name; } catch (Exception $e) { echo $e->getMessage(), "\n"; }
echo preg_replace('/#\d+/', '', (function () use ($ghost) { ob_start(); var_dump($ghost); return ob_get_clean(); })());
var_dump($id->isLazy($ghost), $class->getLazyInitializer($ghost) === $initializer, $class->initializeLazyObject($ghost)->name);
$class->resetAsLazyGhost($ghost, fn() => 1);
try { $ghost->name; } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
echo $class->markLazyObjectAsInitialized($ghost)->tags[0], "\n";
try { (new ReflectionClass(ArrayObject::class))->newLazyGhost(fn() => null); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
method "row" lazy
cast [] lazy
read 7
destructs
write "x"
destructs
append "more"
destructs
isset false
destructs
coalesce "none"
destructs
dynamic 1
destructs
vars {"id":7,"tags":["default"],"name":null}
destructs
unset null
destructs
foreach "id"
destructs
json "{\"id\":7,\"tags\":[\"default\"],\"name\":null}"
destructs
serialize "O:3:\"Row\":3:{s:2:\"id\";i:7;s:4:\"tags\";a:1:{i:0;s:7:\"default\";}s:4:\"name\";N;}"
destructs
clone destructs
7
destructs
bind 4
destructs
walk ["id","tags","name"]
destructs
not yet
lazy ghost object(Row) (2) {
  ["id"]=>
  int(1)
  ["tags"]=>
  array(1) {
    [0]=>
    string(7) "default"
  }
}
bool(false)
bool(true)
string(5) "try 1"
destructs
Lazy object initializer must return NULL or no value
default
Cannot make instance of internal class lazy: ArrayObject is internal
destructs
