--TEST--
Differences and intersections compare values, keys or both, plainly or by callbacks
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$first = ['a' => 'x', 'b' => 'y', 'c' => 'z', 'd' => 'w', 'e' => 'v', 'f' => 'u'];
$second = ['a' => 'x', 'B' => 'y', 'c' => 'Z', 'D' => 'W', 'g' => 'v', 'f' => 't'];
$caseless = strcasecmp(...);
show(array_diff($first, $second), array_intersect($first, $second));
show(array_diff_key($first, $second), array_intersect_key($first, $second));
show(array_diff_assoc($first, $second), array_intersect_assoc($first, $second));
show(array_diff_ukey($first, $second, $caseless), array_intersect_ukey($first, $second, $caseless));
show(array_diff_uassoc($first, $second, $caseless), array_intersect_uassoc($first, $second, $caseless));
show(array_udiff($first, $second, $caseless), array_uintersect($first, $second, $caseless));
show(array_udiff_assoc($first, $second, $caseless), array_uintersect_assoc($first, $second, $caseless));
show(array_udiff_uassoc($first, $second, $caseless, $caseless), array_uintersect_uassoc($first, $second, $caseless, $caseless));
show(array_diff([1, '2', 3.0, 4], ['1'], [2, '3']), array_intersect([1, '2', 3.0, 4], ['1', 2, 3], [3, 1]));
show(array_replace([1, 'k' => [2, 3]], ['k' => [4]], [5, 6]));
--EXPECT--
[{"c":"z","d":"w","f":"u"},{"a":"x","b":"y","e":"v"}]
[{"b":"y","d":"w","e":"v"},{"a":"x","c":"z","f":"u"}]
[{"b":"y","c":"z","d":"w","e":"v","f":"u"},{"a":"x"}]
[{"e":"v"},{"a":"x","b":"y","c":"z","d":"w","f":"u"}]
[{"c":"z","d":"w","e":"v","f":"u"},{"a":"x","b":"y"}]
[{"f":"u"},{"a":"x","b":"y","c":"z","d":"w","e":"v"}]
[{"b":"y","d":"w","e":"v","f":"u"},{"a":"x","c":"z"}]
[{"e":"v","f":"u"},{"a":"x","b":"y","c":"z","d":"w"}]
[{"3":4},{"0":1,"2":3.0}]
[{"0":5,"k":[4],"1":6}]
