<?php
$listener = stream_socket_server('tcp://127.0.0.1:0');

go(function () use ($listener): void {
    while ($client = @stream_socket_accept($listener, -1)) {
        go(function () use ($client): void {
            while (($line = fgets($client)) !== false) {
                fwrite($client, strtoupper($line));
            }
        });
    }
});

$server = stream_socket_client('tcp://' . stream_socket_get_name($listener, false));
fwrite($server, "hello\n");
echo fgets($server);
fclose($server);
fclose($listener);
