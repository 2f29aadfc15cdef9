--TEST--
recursive merges leave their arguments alone, and refuse cycles
--FILE--
<?php
$inner = ['x' => 1];
$base = ['a' => &$inner, 'b' => null, 5];
echo json_encode(array_merge_recursive($base, ['a' => ['x' => 2], 'b' => 3, 6])), "\n";
echo json_encode(array_replace_recursive($base, ['a' => ['y' => 2], 6])), "\n";
echo json_encode([array_merge($base, [6], ['b' => 1]), $inner]), "\n";
$cycle = [];
$cycle['a'] = &$cycle;
try { array_merge_recursive($cycle, $cycle); } catch (Error $error) { echo $error->getMessage(); }
--EXPECT--
{"a":{"x":[1,2]},"b":[null,3],"0":5,"1":6}
{"a":{"x":1,"y":2},"b":null,"0":6}
[{"a":{"x":1},"b":1,"0":5,"1":6},{"x":1}]
Recursion detected
