--TEST--
min() and max() of several values, at sites that have run before
--FILE--
<?php
function both($a, $b, $c) { $c = &$c; return [min($a, $b, $c), max($a, $b, $c), min($a, 0, $b, $c), max($c, $b, -1, $a)]; }
$cases = [[3, 1, 2], [3, 1, 2], [-5, -7, -6], [PHP_INT_MAX, PHP_INT_MAX, PHP_INT_MAX], [PHP_INT_MIN, PHP_INT_MIN, PHP_INT_MIN],
    [1, 2.5, 2], [2, 1, '3'], [4, 5, [1]], [7, 8, 9]];
foreach ($cases as $case) echo json_encode(both(...$case)), "\n";
--EXPECT--
[1,3,0,3]
[1,3,0,3]
[-7,-5,-7,-1]
[9223372036854775807,9223372036854775807,0,9223372036854775807]
[-9223372036854775808,-9223372036854775808,-9223372036854775808,-1]
[1,2.5,0,2.5]
[1,"3",0,"3"]
[4,[1],0,[1]]
[7,9,0,9]
