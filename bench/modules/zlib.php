<?php
require __DIR__ . '/timing.php';

mt_srand(1);
$words = array_map(fn(int $number): string => base_convert((string) mt_rand(), 10, 36), range(1, 2000));
$large = implode(' ', array_map(fn(int $number): string => $words[mt_rand(0, 1999)], range(1, 500_000)));
$small = substr($large, 0, 300);
[$packedSmall, $packedLarge] = [gzcompress($small), gzencode($large)];
$file = tempnam(sys_get_temp_dir(), 'gz');

time_case('compress-small', function () use ($small): void {
    for ($i = 0; $i < 8000; $i++) gzcompress($small);
});
time_case('compress-large', function () use ($large): void {
    gzencode($large);
});
time_case('decompress-small', function () use ($packedSmall): void {
    for ($i = 0; $i < 60_000; $i++) gzuncompress($packedSmall);
});
time_case('decompress-large', function () use ($packedLarge): void {
    for ($i = 0; $i < 12; $i++) gzdecode($packedLarge);
});
time_case('file-lines', function () use ($file): void {
    $stream = gzopen($file, 'w1');
    for ($i = 0; $i < 500_000; $i++) gzwrite($stream, "line $i\n");
    gzclose($stream);
    $stream = gzopen($file, 'r');
    while (gzgets($stream) !== false);
});
time_case('inflate-filter', function () use ($file, $large): void {
    file_put_contents($file, gzdeflate($large, 1));
    for ($i = 0; $i < 8; $i++) file_get_contents("php://filter/zlib.inflate/resource=$file");
});
unlink($file);
