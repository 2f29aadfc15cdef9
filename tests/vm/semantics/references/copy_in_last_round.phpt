--TEST--
A copy made in the last round of a foreach by reference shares nothing once the variable is unset
--FILE--
<?php
$list = [1, 2];
foreach ($list as &$item) $copy = $list;
unset($item);
$list[1] = 9;
echo implode(',', $copy), ' ', implode(',', $list), "\n";
--EXPECT--
1,2 1,9
