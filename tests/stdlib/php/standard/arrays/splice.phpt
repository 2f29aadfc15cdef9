--TEST--
array_splice and array_unshift on lists, on maps and under foreach by reference
--FILE--
<?php
$list = range(0, 5);
foreach ([[1, 2, ['a', 'b', 'c']], [-2, null, 'z'], [0, -3, []], [9, 0, [7]]] as [$offset, $length, $new]) {
    echo json_encode([array_splice($list, $offset, $length, $new), $list]), "\n";
}
$map = ['a' => 1, 5 => 2, 'b' => 3];
array_unshift($map, 0);
echo json_encode([array_splice($map, 1, 1), $map]), "\n";
$queue = [1, 2, 3, 4];
foreach ($queue as &$item) {
    echo $item;
    if ($item === 2) array_splice($queue, 0, 3, ['x']);
}
--EXPECT--
[[1,2],[0,"a","b","c",3,4,5]]
[[4,5],[0,"a","b","c",3,"z"]]
[[0,"a","b"],["c",3,"z"]]
[[],["c",3,"z",7]]
[{"a":1},{"0":0,"1":2,"b":3}]
124
