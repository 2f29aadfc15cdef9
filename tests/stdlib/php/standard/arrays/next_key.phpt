--TEST--
a function that renumbers also resets the next key, and one that keeps keys does not
--FILE--
<?php
$make = function () { $list = range(3, 1); unset($list[2]); return $list; };
foreach (['array_values', 'array_merge', 'sort', 'array_unshift', 'asort', 'krsort'] as $function) {
    $list = $make();
    $result = $function($list);
    if (!is_array($result)) $result = $list;
    $result[] = 'new';
    echo $function, ' ', array_key_last($result), "\n";
}
--EXPECT--
array_values 2
array_merge 2
sort 2
array_unshift 2
asort 3
krsort 3
