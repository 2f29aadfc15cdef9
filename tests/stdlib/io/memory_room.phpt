--TEST--
a stream in memory that is cut short forgets the rest, and gives back its room and that of a long line
--FILE--
<?php
$stream = fopen('php://memory', 'w+');
fwrite($stream, str_repeat('abc', 10));
ftruncate($stream, 28);
ftruncate($stream, 30);
echo bin2hex(stream_get_contents($stream, null, 26)), "\n";

$before = memory_get_usage();
fwrite($stream, str_repeat('x', 600000) . "\nlast");
rewind($stream);
echo strlen(fgets($stream)), ' ', fgets($stream), "\n";
for ($size = 600000; $size >= 0; $size -= 1000) ftruncate($stream, $size);
var_dump(memory_get_usage() - $before < 400000);
--EXPECT--
63610000
600031 last
bool(true)
