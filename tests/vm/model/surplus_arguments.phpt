--TEST--
Arguments without a parameter are seen, and live as long as their call
--FILE--
<?php
class Noisy {
    public function __construct(public string $name) {}
    public function __destruct() { echo "~$this->name "; }
}
function one($first) { $local = new Noisy('local'); echo func_num_args(), ' '; }
function all($first = 0) { $first = 'changed'; return func_get_args(); }
function last() { return func_get_arg(func_num_args() - 1); }
function recovers($first) {
    try { [new Noisy('temporary'), throw new Exception()]; } catch (Exception $e) {}
    return json_encode($e->getTrace()[0]['args']) . func_get_arg(1)->name;
}
function fails() { throw new Exception(); }
function generates($first) { yield func_get_args(); }
function parks() { Fiber::suspend(); return func_get_args(); }
function constant_result() { return 7; }
class Point { public $x; public function __construct($x) { $this->x = $x; } }

for ($round = 0; $round < 2; $round++) {
    one(new Noisy('first'), new Noisy('second'), 3, new Noisy('fourth'));
    $text = str_repeat('s', 3);
    $shared = &$text;
    echo json_encode([all(), all(1), all(1, 2.5, $text, [$round]), all(...[1, 2, 3]), last(1, null, "x$round")]), "\n";
    echo recovers(1, new Noisy('kept')), "\n";
    try { fails(new Noisy('dropped')); } catch (Exception $e) { echo count($e->getTrace()[0]['args']), ' '; }
    unset($e);
    echo json_encode(generates(1, "y$round")->current()), ' ';
    echo constant_result(new Noisy('unused')), (new Point(8, new Noisy('ignored')))->x, "\n";
}

$fiber = new Fiber('parks');
$fiber->start(str_repeat('p', 2), [1]);
gc_collect_cycles();
$fiber->resume();
echo json_encode($fiber->getReturn()), "\n";

$map = [str_repeat('k', 2) => 1, 5 => 2];
array_walk($map, function () { echo json_encode(func_get_args()); }, new Noisy('extra'));
var_dump(array_any($map, fn($value) => $value > 1));
function deep($depth) { return $depth === 0 ? func_get_arg(2) : deep($depth - 1, 0, "d$depth") . func_num_args(); }
echo strlen(deep(20000)), "\n";
--EXPECT--
4 ~first ~local ~second ~fourth [[],["changed"],["changed",2.5,"sss",[0]],["changed",2,3],"x0"]
~temporary ~kept [1,{"name":"kept"}]kept
1 ~dropped [1,"y0"] ~unused 7~ignored 8
4 ~first ~local ~second ~fourth [[],["changed"],["changed",2.5,"sss",[1]],["changed",2,3],"x1"]
~temporary ~kept [1,{"name":"kept"}]kept
1 ~dropped [1,"y1"] ~unused 7~ignored 8
["pp",[1]]
[1,"kk",{"name":"extra"}][2,5,{"name":"extra"}]~extra bool(true)
20002
