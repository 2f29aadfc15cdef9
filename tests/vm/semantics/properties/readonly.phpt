--TEST--
A readonly property is written once, and once more in a clone
--FILE--
<?php
final class Point {
    function __construct(public readonly int $x, public private(set) int $moves = 0) {}
    function moved() { return clone($this, ['x' => $this->x + 1, 'moves' => $this->moves + 1]); }
}
$point = new Point(0);
for ($i = 0; $i < 1000; $i++) $point = $point->moved();
echo json_encode($point), "\n";
foreach ([fn() => $point->__construct(1), fn() => $point->x++, fn() => $point->moves = 0] as $write) {
    try { $write(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
{"x":1000,"moves":1000}
Cannot modify readonly property Point::$x
Cannot modify readonly property Point::$x
Cannot modify private(set) property Point::$moves from global scope
