--TEST--
callbacks get values and keys, and may change what is walked
--FILE--
<?php
$map = ['a' => 1, 'b' => 0, 5 => 3];
echo json_encode([array_map(fn($v) => $v + 1, $map), array_map(null, $map, [7]), array_filter($map),
    array_filter($map, 'is_int', ARRAY_FILTER_USE_KEY), array_reduce($map, fn($sum, $v) => $sum + $v, 10),
    array_find_key($map, fn($v) => $v > 1), array_any($map, fn($v) => !$v), array_all($map, fn($v) => $v)]), "\n";
$tree = $original = [1, [2, 3], 4];
array_walk_recursive($tree, function (&$value, $key, $factor) use (&$tree) {
    $value *= $factor;
    unset($tree[2]);
}, 10);
echo json_encode([$tree, $original]);
--EXPECT--
[{"a":2,"b":1,"5":4},[[1,7],[0,null],[3,null]],{"a":1,"5":3},{"5":3},14,5,true,false]
[[10,[20,30]],[1,[2,3],4]]
