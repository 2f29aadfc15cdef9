--TEST--
One site calls and reads objects of many classes and layouts
--FILE--
<?php
class Base { public $size = 1; function area() { return $this->size; } }
class Square extends Base { function area() { return parent::area() ** 2; } }
class Other { public $padding, $size = 3; function area() { return 7; } }
class Magic { function __call($name, $arguments) { return 11; } function __get($name) { return 13; } }
$shapes = [new Base, new Square, new Other, new Magic];
$sum = 0;
for ($i = 0; $i < 4000; $i++) {
    $shape = $shapes[$i < 1000 ? 0 : $i % 4];
    $sum += $shape->area() + $shape->size;
}
echo $sum, "\n";
--EXPECT--
30500
