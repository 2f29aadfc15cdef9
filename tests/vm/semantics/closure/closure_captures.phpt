--TEST--
A closure captures by value or by reference, and has statics of its own
--FILE--
<?php
function counter() { return function () { static $count = 0; return ++$count; }; }
[$first, $second, $total, $copy] = [counter(), counter(), 0, 5];
$add = function ($n) use (&$total, $copy) { $total += $n + $copy++; };
for ($i = 0; $i < 1000; $i++) { $add($first()); $copy = 0; }
echo $total, ' ', $first(), ' ', $second(), "\n";
--EXPECT--
505500 1001 1
