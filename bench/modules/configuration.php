<?php
require __DIR__ . '/timing.php';

$section = "; The database\nhost = db.example.org\nport = 5432\nuser = \"web user\"\nverbose = off\nflags[] = E_ALL & ~E_NOTICE\n";
time_case('ini-small', function () use ($section): void {
    for ($n = 0; $n < 100000; ++$n) parse_ini_string("[main]\n$section", true);
});
$large = implode('', array_map(fn(int $n): string => "[part $n]\n$section", range(1, 20000)));
time_case('ini-large', function () use ($large): void {
    for ($n = 0; $n < 5; ++$n) parse_ini_string($large, true, INI_SCANNER_TYPED);
});
time_case('highlight', function (): void {
    $code = file_get_contents(__FILE__);
    for ($n = 0; $n < 10000; ++$n) highlight_string($code, true);
});
