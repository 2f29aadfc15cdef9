<?php
require __DIR__ . '/timing.php';

error_reporting(E_ALL & ~E_DEPRECATED);
$page = str_repeat("Gr\xf6\xdfere \xc4nderungen \xe0 la carte\n", 30_000);

time_case('metaphone', function (): void {
    for ($i = 0; $i < 1_000_000; ++$i) metaphone('Thompson Knightsbridge');
});
time_case('latin1', function () use ($page): void {
    for ($i = 0; $i < 50; ++$i) utf8_decode(utf8_encode($page));
});
time_case('uuencode', function () use ($page): void {
    for ($i = 0; $i < 100; ++$i) convert_uudecode(convert_uuencode($page));
});
