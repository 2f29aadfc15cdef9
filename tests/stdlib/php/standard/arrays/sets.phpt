--TEST--
differences and intersections by value, by key and by callback
--FILE--
<?php
$left = ['a' => 'x', 'B' => 'Y', 1, '1', 2.0];
$right = ['a' => 'X', 'b' => 'Y', '1'];
foreach (['diff', 'intersect'] as $name) {
    foreach (['', '_key', '_assoc'] as $kind) echo json_encode("array_$name$kind"($left, $right)), "\n";
    foreach (["u$name", "{$name}_ukey", "{$name}_uassoc", "u{$name}_assoc"] as $kind) {
        echo json_encode("array_$kind"($left, $right, 'strcasecmp')), "\n";
    }
    echo json_encode("array_u{$name}_uassoc"($left, $right, 'strcasecmp', 'strcasecmp')), "\n";
}
echo json_encode([array_unique($left), array_unique([[1], '1e1', [1], 10], SORT_REGULAR)]);
--EXPECT--
{"a":"x","2":2}
{"B":"Y","1":"1","2":2}
{"a":"x","B":"Y","1":"1","2":2}
{"2":2}
{"1":"1","2":2}
{"a":"x","1":"1","2":2}
{"B":"Y","1":"1","2":2}
{"1":"1","2":2}
{"B":"Y","0":1,"1":"1"}
{"a":"x","0":1}
[1]
{"a":"x","B":"Y","0":1,"1":"1"}
{"a":"x","B":"Y","0":1}
{"B":"Y","0":1}
{"a":"x","0":1}
{"a":"x","B":"Y","0":1}
[{"a":"x","B":"Y","0":1,"2":2},[[1],"1e1"]]
