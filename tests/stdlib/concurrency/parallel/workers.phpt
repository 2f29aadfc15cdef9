--TEST--
A forked worker has threads of its own, although its parent has used some
--FILE--
<?php
function square(int $n): int { return $n * $n; }
echo Minphp\parallel(square(...), 2), "\n";
$server = new Swoole\Http\Server('127.0.0.1', 0, SWOOLE_BASE);
$server->set(['worker_num' => 2, 'log_file' => '/dev/null']);
$server->on('Request', fn ($request, $response) => $response->end(Minphp\parallel(square(...), 3)));
$server->on('WorkerStart', function ($server, $id) {
    Minphp\parallel(square(...), $id);
    if ($id !== 0) return;
    go(function () use ($server) {
        $socket = stream_socket_client("tcp://127.0.0.1:$server->port");
        fwrite($socket, "GET / HTTP/1.0\r\n\r\n");
        echo substr(stream_get_contents($socket), -1), "\n";
        $server->shutdown();
    });
});
$server->start();
echo Minphp\parallel(square(...), 4), "\n";
--EXPECTF--
4
9
16
