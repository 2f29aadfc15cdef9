--TEST--
foreach by reference follows the array, and by value does not
--FILE--
<?php
$list = range(1, 500);
foreach ($list as $key => &$value) {
    if ($key < 500 && $value % 100 === 0) $list[] = 1;
    unset($list[$key + 1]);
    $value *= 2;
}
unset($value);
echo count($list), ' ', array_sum($list), "\n";
$seen = 0;
foreach ($list as $value) { $list = []; $seen++; }
echo $seen, "\n";
--EXPECT--
250 125000
250
