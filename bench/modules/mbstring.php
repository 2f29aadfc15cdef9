<?php
require __DIR__ . '/timing.php';

$line = 'Grüße aus Köln, привет и 日本語 too';
$page = str_repeat("$line\n", 20_000);
$latin = mb_convert_encoding(str_repeat('Größere Änderungen à la carte, ', 30_000), 'Windows-1252');
$japanese = mb_convert_encoding(str_repeat('日本語のテキストです。abc ', 30_000), 'SJIS');

time_case('utf8-small', function () use ($line): void {
    for ($i = 0; $i < 600_000; ++$i) mb_strlen(mb_strtoupper(mb_substr($line, $i & 7, 20)));
});
time_case('convert-small', function () use ($line): void {
    for ($i = 0; $i < 400_000; ++$i) mb_convert_encoding(mb_convert_encoding($line, 'UTF-16LE', 'UTF-8'), 'UTF-8', 'UTF-16LE');
});
time_case('convert-large', function () use ($page, $latin, $japanese): void {
    for ($i = 0; $i < 20; ++$i) {
        mb_convert_encoding($page, 'UTF-16BE', 'UTF-8');
        mb_convert_encoding($latin, 'UTF-8', 'Windows-1252');
        mb_convert_encoding($japanese, 'UTF-8', 'SJIS');
    }
});
time_case('detect', function () use ($line): void {
    for ($i = 0; $i < 400_000; ++$i) mb_detect_encoding($line, ['UTF-8', 'ISO-8859-1'], true);
});
time_case('entities', function () use ($page): void {
    for ($i = 0; $i < 10; ++$i) mb_decode_numericentity(mb_encode_numericentity($page, $map = [0x80, 0x10ffff, 0, 0x1fffff]), $map);
});
time_case('mime-header', function () use ($line): void {
    for ($i = 0; $i < 100_000; ++$i) mb_decode_mimeheader(mb_encode_mimeheader("$line $line"));
});
