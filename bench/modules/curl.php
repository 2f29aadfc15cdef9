<?php
// Requests on loopback: on one connection, on one each, side by side, and for long replies.
require __DIR__ . '/timing.php';
require __DIR__ . '/loopback_server.inc';

function handle_for(string $url): CurlHandle
{
    $handle = curl_init($url);
    curl_setopt_array($handle, [CURLOPT_RETURNTRANSFER => true, CURLOPT_HTTPHEADER => ['Accept: text/plain'], CURLOPT_TIMEOUT => 30]);
    return $handle;
}

function fetch_all(string $url, int $count, bool $reuses): void
{
    for ($i = 0, $handle = null; $i < $count; ++$i) {
        $handle = $reuses && $handle ? $handle : handle_for($url);
        curl_exec($handle) && curl_getinfo($handle)['http_code'] === 200 or exit(1);
    }
}

function fetch_together(string $url, int $rounds): void
{
    $multi = curl_multi_init();
    for ($round = 0; $round < $rounds; ++$round) {
        for ($i = 0; $i < 20; ++$i) {
            curl_multi_add_handle($multi, handle_for($url));
        }
        while (curl_multi_exec($multi, $running) === CURLM_OK && $running > 0) {
            curl_multi_select($multi);
        }
        while ($message = curl_multi_info_read($multi)) {
            $message['result'] === CURLE_OK or exit(1);
            curl_multi_remove_handle($multi, $message['handle']);
        }
    }
}

$url = start_server();
time_case('kept_connection', fn () => fetch_all("$url/100", 4000, true));
time_case('new_connections', fn () => fetch_all("$url/100", 1000, false));
time_case('side_by_side', fn () => fetch_together("$url/100", 200));
time_case('long_replies', fn () => fetch_all("$url/8000000", 25, true));
