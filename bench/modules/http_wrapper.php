<?php
// file_get_contents() of short and long replies on loopback.
require __DIR__ . '/timing.php';
require __DIR__ . '/loopback_server.inc';

function fetch_all(string $url, int $size, int $count): void
{
    for ($i = 0; $i < $count; ++$i) {
        strlen(file_get_contents("$url/$size")) === $size or exit(1);
    }
}

$url = start_server();
time_case('short_replies', fn () => fetch_all($url, 100, 2000));
time_case('long_replies', fn () => fetch_all($url, 8_000_000, 25));
