--TEST--
array_multisort orders rows, and keeps string keys
--FILE--
<?php
$ages = ['x' => 30, 25, 30, 25];
$names = ['d', 'c', 'B', 'a'];
array_multisort($ages, SORT_DESC, $names, SORT_STRING | SORT_FLAG_CASE);
echo json_encode([$ages, $names]);
--EXPECT--
[{"0":30,"x":30,"1":25,"2":25},["B","d","a","c"]]
