--TEST--
Copying a list in bulk keeps shared references, and drops those that only the list holds
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$shared = 1;
$list = [&$shared, str_repeat('a', 2), 3, 4];
$lonely = &$list[2];
unset($lonely);
$copies = [array_slice($list, 0), array_reverse($list), array_merge([0], $list), array_values(['k' => 0] + $list), array_fill(0, 2, $list[1])];
$shared = 9;
$list[2] = 8;
unset($list[1]);
show($copies, array_reverse($list), array_keys($list), max(...[$shared, 2], ...[3]));
$object = (object) ['a' => 1];
$variables = get_object_vars($object);
$object->a = 2;
show($variables, get_object_vars((object) [7])[0]);
--EXPECT--
[[[9,"aa",3,4],[4,3,"aa",9],[0,9,"aa",3,4],[0,9,"aa",3,4],["aa","aa"]],[4,8,9],[0,2,3],9]
[{"a":1},7]
