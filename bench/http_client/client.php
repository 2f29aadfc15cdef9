<?php
// client.php PORT CONNECTIONS REQUESTS PATH: each connection makes its share of the requests, one after another.
[, $port, $connections, $requests, $path] = $argv;
for ($i = 0; $i < $connections; $i++) {
    go(function () use ($port, $connections, $requests, $path): void {
        $client = new Swoole\Coroutine\Http\Client('127.0.0.1', (int) $port);
        for ($left = $requests / $connections; $left > 0; $left--) {
            if (!$client->get($path)) throw new RuntimeException($client->errMsg);
        }
    });
}
