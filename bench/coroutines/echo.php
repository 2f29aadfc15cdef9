<?php
// A blocking-style echo server with a coroutine for each client. echo.go is the same in Go.

$context = stream_context_create(['socket' => ['backlog' => 4096]]);
$listener = stream_socket_server('tcp://127.0.0.1:0', context: $context);
echo stream_socket_get_name($listener, false), "\n";
while (true) {
    $client = @stream_socket_accept($listener, -1);
    if ($client === false) {
        usleep(50_000);
        continue;
    }
    stream_set_timeout($client, -1);
    go(static function (mixed $client): void {
        do {
            $bytes = @fread($client, 8192);
        } while ($bytes !== false && $bytes !== '' && @fwrite($client, $bytes));
        fclose($client);
    }, $client);
}
