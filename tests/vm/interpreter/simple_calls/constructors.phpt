--TEST--
A constructor that only stores its parameters behaves as any other, call after call
--FILE--
<?php
class Point {
    public function __construct(public readonly float $x, public ?Point $next = null, public array $tags = ['a']) {}
}
class Child extends Point {}
class Hooked extends Plain {
    public $name { set => "hooked $value"; }
}
class Plain {
    public $name = 'default';
    public int $size = 0;
    public function __construct($name, $size) { $this->name = $name; $this->size = $size; }
}
class Twice {
    public $value;
    public function __construct($first, $second) { $this->value = $first; $this->value = $second; }
}
class Mortal {
    public function __construct(public string $name) {}
    public function __destruct() { echo "~$this->name "; }
}
function same($value) { return $value; }
function make(string $class, $first, $second) { return new $class($first, same($second)); }
function attempt(Closure $make): string {
    try {
        return json_encode($make());
    } catch (Error $error) {
        return explode(', called', $error->getMessage())[0];
    }
}
function everything(int $round): string {
    ob_start();
    foreach ([1.5, 2, '3', 'x', null] as $x) echo attempt(fn () => new Point($x)), "\n";
    $shared = [$round > -1];
    echo attempt(fn () => new Child(1.0, new Point(2.0, null, $shared), same($shared))), "\n";
    echo attempt(fn () => new Point(1.0, new stdClass())), "\n";
    foreach (['Plain', 'Hooked', 'Twice', 'Plain'] as $class) {
        foreach ([4, '5', 'six'] as $size) echo attempt(fn () => make($class, str_repeat('n', 2), $size)), "\n";
    }
    echo attempt(function () { $point = new Point(1.0); $point->__construct(2.0); }), "\n";
    new Mortal('dropped');
    $kept = new Mortal(same('kept'));
    echo attempt(fn () => new Mortal([])), ' ';
    $kept = null;
    return ob_get_clean();
}
echo implode("or\n", array_unique(array_map('everything', range(0, 4))));
--EXPECT--
{"x":1.5,"next":null,"tags":["a"]}
{"x":2,"next":null,"tags":["a"]}
{"x":3,"next":null,"tags":["a"]}
Point::__construct(): Argument #1 ($x) must be of type float, string given
Point::__construct(): Argument #1 ($x) must be of type float, null given
{"x":1,"next":{"x":2,"next":null,"tags":[true]},"tags":[true]}
Point::__construct(): Argument #2 ($next) must be of type ?Point, stdClass given
{"name":"nn","size":4}
{"name":"nn","size":5}
Cannot assign string to property Plain::$size of type int
{"name":"hooked nn","size":4}
{"name":"hooked nn","size":5}
Cannot assign string to property Plain::$size of type int
{"value":4}
{"value":"5"}
{"value":"six"}
{"name":"nn","size":4}
{"name":"nn","size":5}
Cannot assign string to property Plain::$size of type int
Cannot modify readonly property Point::$x
~dropped Mortal::__construct(): Argument #1 ($name) must be of type string, array given ~kept 