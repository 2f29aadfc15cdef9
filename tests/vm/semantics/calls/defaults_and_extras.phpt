--TEST--
Defaults, extra arguments and variadics hold at a hot call site
--FILE--
<?php
function mix($a, $b = 2, ...$rest) { return $a + $b + count($rest) + func_num_args(); }
function extra($a) { return array_sum(func_get_args()); }
$sum = 0;
for ($i = 0; $i < 2000; $i++) $sum += mix($i) + mix($i, 1) + mix($i, 1, 2, 3) + extra($i, 5, 6);
echo $sum, "\n";
--EXPECT--
8044000
