<?php
require __DIR__ . '/timing.php';

$line = 'Größere Änderungen à la carte für 5 €';
$page = str_repeat("$line\n", 20_000);

time_case('convert-small', function () use ($line): void {
    for ($i = 0; $i < 400_000; ++$i) iconv('UTF-8', 'ISO-8859-15', $line);
});
time_case('convert-large', function () use ($page): void {
    for ($i = 0; $i < 20; ++$i) iconv('UTF-16LE', 'UTF-8', iconv('UTF-8', 'UTF-16LE', $page));
});
time_case('transliterate', function () use ($line): void {
    for ($i = 0; $i < 200_000; ++$i) iconv('UTF-8', 'ASCII//TRANSLIT', $line);
});
time_case('substrings', function () use ($line): void {
    for ($i = 0; $i < 100_000; ++$i) iconv_strlen(iconv_substr($line, iconv_strpos($line, 'Ä'), 12));
});
time_case('mime-header', function () use ($line): void {
    for ($i = 0; $i < 50_000; ++$i) iconv_mime_decode(iconv_mime_encode('Subject', "$line $line"));
});
