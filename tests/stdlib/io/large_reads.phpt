--TEST--
Lines and reads that cross the buffer lose no byte
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

$lines = [];
for ($i = 0; $i < 300; $i++) $lines[] = str_repeat(chr(97 + $i % 26), $i * $i % 70001) . "\n";
$text = implode('', $lines);
file_put_contents('big', $text);
$f = fopen('big', 'r');
for ($read = []; ($line = fgets($f)) !== false;) $read[] = $line;
show($read === $lines, file('big') === $lines, file_get_contents('big') === $text);
rewind($f);
for ($all = '', $size = 1; !feof($f); $size = $size * 3 % 200003) $all .= fread($f, $size);
show($all === $text, ftell($f) === strlen($text), rewind($f));
$temp = fopen('php://temp', 'w+');
show(stream_copy_to_stream($f, $temp) === strlen($text), stream_get_contents($temp, -1, 5) === substr($text, 5));
--EXPECT--
[true,true,true]
[true,true,true]
[true,true]
