--TEST--
array_reduce lets its callback grow an array without copying it at each step
--FILE--
<?php
$initial = ['first'];
$list = array_reduce(range(1, 50000), function (array $list, int $number) { $list[] = $number; return $list; }, $initial);
echo count($list), ' ', $list[50000], ' ', count($initial);
--EXPECT--
50001 50000 1
