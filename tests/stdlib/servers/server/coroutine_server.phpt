--TEST--
A server in a coroutine routes by prefix, takes WebSockets, and finishes its requests as it stops
--FILE--
<?php
Co\run(function () {
    $server = new Co\Http\Server('127.0.0.1', 0);
    $server->set(['log_file' => 'log']);
    foreach (['/a', '/a/b'] as $prefix) $server->handle($prefix, fn($request, $response) => $response->end("under $prefix"));
    $server->handle('/throw', fn() => throw new Exception('oops'));
    $server->handle('/stop', function ($request, $response) use ($server) {
        $server->shutdown();
        usleep(20_000);
        $response->end('stopping');
    });
    $server->handle('/socket', function ($request, $socket) {
        if (!$socket->upgrade()) return;
        echo json_encode([$socket->recv(0.001), swoole_last_error() === SWOOLE_ERROR_CO_TIMEDOUT]), "\n";
        $socket->push('ready');
        while (!($frame = $socket->recv()) instanceof Swoole\WebSocket\CloseFrame) $socket->push(strtoupper($frame->data));
        echo json_encode([$frame->code, $frame->reason, $socket->recv(), $socket->push('late')]), "\n";
    });
    go(function () use ($server) {
        $get = fn(string $path) => shell_exec("curl -sS --noproxy '*' -w ' %{http_code}' 127.0.0.1:$server->port$path");
        foreach (['/a/bc', '/A/c', '/', '/throw', '/socket'] as $path) echo $get($path), "\n";
        file_put_contents('client.js', <<<JS
            const socket = new (require('ws'))('ws://127.0.0.1:$server->port/socket');
            socket.once('message', () => {
                socket.on('message', data => console.log(String(data)));
                socket.send('one');
                socket.send('two');
                socket.close(1000, 'done');
            });
            JS);
        echo shell_exec('NODE_PATH=/usr/share/nodejs timeout 60 node client.js 2>&1');
        $GLOBALS['last'] = $get('/stop');
    });
    var_dump($server->start());
});
echo $last, "\n", strstr(file('log')[0], 'ERROR');
--EXPECTF--
under /a/b 200
under /a 200
 404
 500
 400
[false,true]
[1000,"done","",false]
ONE
TWO
bool(true)
stopping 200
ERROR In GET /throw: Uncaught Exception: oops in %s
