<?php
// getimagesize() on a short header, and on a file with much before its size.
require __DIR__ . '/timing.php';

$png = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR" . pack('NNC', 640, 480, 8);
time_case('png-string', function () use ($png): void {
    for ($round = 0; $round < 200_000; ++$round) {
        getimagesizefromstring($png);
    }
});
$path = tempnam(sys_get_temp_dir(), 'image');
$segment = "\xff\xe2\xff\xff" . str_repeat('x', 65_533);
file_put_contents($path, "\xff\xd8" . str_repeat($segment, 16) . "\xff\xc0\0\x0b\x08\0\7\0\5\1abc\xff\xd9");
time_case('jpeg-file', function () use ($path): void {
    for ($round = 0; $round < 2_000; ++$round) {
        getimagesize($path);
    }
});
unlink($path);
