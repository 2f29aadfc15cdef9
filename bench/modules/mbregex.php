<?php
require __DIR__ . '/timing.php';

$line = 'Grüße aus Köln, привет и 日本語 2024';
$page = str_repeat("$line\n", 10_000);

time_case('match-small', function () use ($line): void {
    for ($i = 0; $i < 200_000; ++$i) mb_ereg('(\w+), (\w+)', $line, $groups);
});
time_case('replace-large', function () use ($page): void {
    for ($i = 0; $i < 10; ++$i) mb_ereg_replace('(\w+) (\d+)', '\2 \1', $page);
});
time_case('split-large', function () use ($page): void {
    for ($i = 0; $i < 15; ++$i) mb_split('\s+', $page);
});
