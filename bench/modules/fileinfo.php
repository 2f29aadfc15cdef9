<?php
require __DIR__ . '/timing.php';

$image = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10\0\0\0\x10\x08\x06\0\0\0" . str_repeat("\x9c\x01\xfe", 300_000);
$text = str_repeat("Plain words on a line and some more of them.\n", 20_000);

time_case('open-and-small', function () use ($image): void {
    for ($i = 0; $i < 1000; ++$i) (new finfo(FILEINFO_MIME_TYPE))->buffer(substr($image, 0, 200));
});
$info = new finfo(FILEINFO_MIME_TYPE);
time_case('image-large', function () use ($info, $image): void {
    for ($i = 0; $i < 300; ++$i) $info->buffer($image);
});
time_case('text-small', function () use ($info, $text): void {
    for ($i = 0; $i < 300; ++$i) $info->buffer(substr($text, 0, 500));
});
time_case('text-large', function () use ($info, $text): void {
    for ($i = 0; $i < 10; ++$i) $info->buffer($text);
});
