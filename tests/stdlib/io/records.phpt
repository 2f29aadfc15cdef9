--TEST--
stream_get_line finds an ending that straddles two reads
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

file_put_contents('records', str_repeat('x', 8191) . '<>b<><>cdefg');
$f = fopen('records', 'r');
show(strlen(stream_get_line($f, 10000, '<>')));
while (($record = stream_get_line($f, 3, '<>')) !== false) show($record);
--EXPECT--
[8191]
["b"]
[""]
["cde"]
["fg"]
