--TEST--
Inlined getters and constructors still check types, visibility and initialisation
--FILE--
<?php
class Point {
    public $loose;
    function __construct(public readonly int $x, private float $y) {}
    function x(): int { return $this->x; }
    function y(): float { return $this->y; }
    function loose(): int { return $this->loose; }
    function kind() { return 'point'; }
}
class Shifted extends Point {
    function x(): int { return parent::x() + 1; }
    function kind() { return 'shifted'; }
}
class Blank extends Point { function __construct() {} }
function sum(array $inputs) {
    $total = 0;
    $kinds = [];
    foreach ($inputs as $i => [$class, $x, $y, $loose]) {
        try {
            $point = new $class($x, $y);
            $fixed = new Point($x, $y);
            $point->loose = $loose;
            $total += $point->x() + $fixed->y() + $point->loose();
            $kinds[$point->kind()] = $i;
        } catch (Error $e) {
            echo $e->getTrace()[0]['function'], ': ', strtok($e->getMessage(), ','), "\n";
        }
    }
    var_dump($total, $kinds);
}
sum([...array_fill(0, 3000, ['Point', 1, 0.5, 2]), ['Shifted', 1, 2, '3'], ['Point', '4', '1.5', 2.0], ['Point', 'x', 1, 1],
    ['Point', 1, 1, null], ['Blank', 1, 1, 1], ['Point', 1, 0.5, 2]]);
--EXPECT--
__construct: Point::__construct(): Argument #1 ($x) must be of type int
loose: Point::loose(): Return value must be of type int
x: Typed property Point::$x must not be accessed before initialization
float(10518)
array(2) {
  ["point"]=>
  int(3005)
  ["shifted"]=>
  int(3000)
}
