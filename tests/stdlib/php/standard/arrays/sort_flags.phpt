--TEST--
each sort flag reads the values in its own way
--FILE--
<?php
$flags = [SORT_REGULAR, SORT_NUMERIC, SORT_STRING, SORT_STRING | SORT_FLAG_CASE, SORT_NATURAL, SORT_NATURAL | SORT_FLAG_CASE];
foreach ($flags as $flag) {
    $values = ['b10', 'B9', '10', '9', 'a', '1e1', 2];
    $keys = array_flip($values);
    sort($values, $flag);
    krsort($keys, $flag);
    echo implode(' ', $values), ' / ', implode(' ', array_keys($keys)), "\n";
}
--EXPECT--
2 9 10 1e1 B9 a b10 / b10 a B9 10 1e1 9 2
b10 B9 a 2 9 10 1e1 / 10 1e1 9 2 b10 B9 a
10 1e1 2 9 B9 a b10 / b10 a B9 9 2 1e1 10
10 1e1 2 9 a b10 B9 / B9 b10 a 9 2 1e1 10
1e1 2 9 10 B9 a b10 / b10 a B9 10 9 2 1e1
1e1 2 9 10 a B9 b10 / b10 B9 a 10 9 2 1e1
