--TEST--
A server tells of its connections, workers and figures, under each of the names
--FILE--
<?php
require "harness.inc";
$served = new Served(<<<'PHP'
    $server->on('Task', fn($server, $id, $worker, $data) => $data * 2);
    $server->on('Finish', fn() => null);
    $server->on('Message', fn() => null);
    $server->on('AfterReload', function () { echo "reloaded\n"; });
    $server->on('Request', function ($request, Swoole\Http\Response $response) use ($server) {
        if ($request->server['request_uri'] === '/reload') return $response->end(json_encode($server->reload()));
        [$fd, $all] = [$request->fd, $server->connections];
        $response->setStatusCode(202);
        $response->setHeader('X-Kind', 'facts');
        $response->setCookie('seen', 'a;b');
        $response->end(implode("\n", array_map(json_encode(...), [
            [$server->exists($fd), $server->exist($fd), $server->exists($fd + 99), $server->isEstablished($fd)],
            [$server->connection_info($fd)['remote_ip'], $server->connection_info($fd + 99)],
            [$server->getClientList() === [$fd], $server->connection_list() === [$fd], $server->getClientList($fd)],
            [$all instanceof Swoole\Connection\Iterator, $all->count(), iterator_to_array($all->getIterator()) === [$fd]],
            [$server->getWorkerId(), $server->getWorkerPid() === getmypid(), $server->getMasterPid() === MASTER],
            [$server->stats()['connection_num'], $server->stats()['worker_num'], $server->taskWaitMulti([1, 2], 60)],
        ])) . "\n");
    });
    define('MASTER', getmypid());
    PHP, ['worker_num' => 1, 'task_worker_num' => 1], 'Swoole\WebSocket\Server');
echo $served->exchange(request('/', "Connection: close\r\n")), $served->get('/reload'), ' ', $served->line(), $served->stop();

$bytes = Swoole\WebSocket\Server::pack('hi', WEBSOCKET_OPCODE_BINARY);
$frame = Swoole\WebSocket\Server::unpack($bytes);
echo bin2hex($bytes), " $frame->opcode $frame->data ", bin2hex($frame->__toString()), "\n";
var_dump($frame instanceof Swoole\WebSocket\Frame);
--EXPECT--
HTTP/1.1 202 Accepted
X-Kind: facts
Set-Cookie: seen=a%3Bb
Connection: close
Content-Type: text/html
Content-Length: 102

[true,true,false,false]
["127.0.0.1",false]
[true,true,false]
[true,1,true]
[0,true,true]
[1,1,[2,4]]
true reloaded
returned
status 0
82026869 2 hi 82026869
bool(true)
