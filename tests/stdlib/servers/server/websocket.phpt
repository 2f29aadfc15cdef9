--TEST--
Node's WebSocket client talks with the server, across workers
--FILE--
<?php
require "harness.inc";
$served = new Served(<<<'PHP'
    $server->on('Open', fn($server, $request) => $server->push($request->fd, "hello {$request->get['name']}"));
    $server->on('Message', function ($server, $frame) {
        if ($frame->data === 'leave') return $server->disconnect($frame->fd, 4000, 'as asked');
        if ($frame->data !== 'all') return $server->push($frame->fd, $frame);
        foreach ($server->connections as $fd) $server->push($fd, 'to all');
    });
    $server->on('Request', fn($request, $response) => $response->end('page'));
    PHP, ['worker_num' => 2, 'websocket_subprotocol' => 'chat', 'package_max_length' => 200_000], 'Swoole\WebSocket\Server');
echo $served->node(<<<'JS'
    const WebSocket = require('ws'), {once} = require('events');
    const next = async socket => String((await once(socket, 'message'))[0]);
    (async () => {
        const sockets = [];
        for (const name of 'abc') console.log(await next(sockets[sockets.length] = new WebSocket('ws://URL/?name=' + name, 'chat')));
        const [a, b, c] = sockets, large = require('crypto').randomBytes(150000);
        a.send('fragm', {fin: false});
        a.ping('ping');
        console.log(a.protocol, String((await once(a, 'pong'))[0]));
        a.send('ents é');
        console.log(await next(a));
        a.send(large);
        const [echo, isBinary] = await once(a, 'message');
        console.log(echo.equals(large), isBinary);
        a.send('all');
        console.log((await Promise.all(sockets.map(next))).join());
        a.send('leave');
        console.log((await once(a, 'close')).join());
        b.send(Buffer.alloc(200001));
        console.log((await once(b, 'close')).join());
        c.close(3001);
        console.log((await once(c, 'close')).join());
    })();
    JS);
$handshake = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: ";
echo $served->get('/'), " ", body_from($served->connect(request('/', "{$handshake}8\r\n"))), "\n";
$socket = $served->connect(request('/?name=d', "{$handshake}13\r\n"));
echo shown(head_from($socket)), "\n", substr(fread($socket, 9), 2), "\n";
$served->signal(15);
echo bin2hex(stream_get_contents($socket)), "\n";
fclose($socket);
echo $served->rest();

$served = new Served(<<<'PHP'
    $server->on('Handshake', function ($request, $response) {
        $response->header('Upgrade', 'websocket');
        $response->header('Sec-WebSocket-Accept', base64_encode(sha1($request->header['sec-websocket-key'] . '258EAFA5-E914-47DA-95CA-C5AB0DC85B11', true)));
        $response->status(isset($request->get['token']) ? 101 : 403);
        $response->end();
    });
    $server->on('Message', fn($server, $frame) => $server->push($frame->fd, strrev($frame->data)));
    PHP, [], 'Swoole\WebSocket\Server');
echo body_from($served->connect(request('/', "{$handshake}13\r\n"))), " ", $served->get('/'), " ";
head_from($socket = $served->connect(request('/?token', "{$handshake}13\r\n") . "\x81\x82\0\0\0\0ab"));
echo substr(fread($socket, 4), 2);
--EXPECT--
hello a
hello b
hello c
chat ping
fragments é
true true
to all,to all,to all
4000,as asked
1009,
3001,
page 400
HTTP/1.1 101 Switching Protocols
Upgrade: websocket
Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=
Connection: Upgrade
hello d
880203e9
returned
status 0
403 400 ba
