--TEST--
functions that build on their first argument leave its other holders alone
--FILE--
<?php
$record = ['a' => 1, 'b' => 2, 'c' => 3];
$record['c'] = 4;
next($record);
$merged = array_merge($record, ['d' => 5]);
echo json_encode([$merged, key($merged), key(array_merge($record, [])), key(array_merge($record)), array_merge($record, [7])]), "\n";
echo json_encode([array_replace($record, ['a' => 0]), array_replace(array_reverse($record), ['e' => 0]), $record]), "\n";
$start = str_repeat('-', 300);
echo strlen(array_reduce([1, 2, 3], function ($text, $number) { $text .= $number; return $text; }, $start)), ' ', strlen($start);
--EXPECT--
[{"a":1,"b":2,"c":4,"d":5},"a","b","a",{"a":1,"b":2,"c":4,"0":7}]
[{"a":0,"b":2,"c":4},{"c":4,"b":2,"a":1,"e":0},{"a":1,"b":2,"c":4}]
303 300
