--TEST--
A plain server tells of connections and packets, and reaches a connection of any worker
--FILE--
<?php
require "harness.inc";
$served = new Served(<<<'PHP'
    $server->on('Connect', fn($server, $fd) => $server->send($fd, "$fd\n"));
    $server->on('Receive', function ($server, $fd, $reactor, $line) {
        if ($line === "bye\n") return $server->close($fd);
        if ($line === "who\n") return $server->send($fd, $server->getClientInfo($fd)['remote_ip'] . ' ' . count($server->connections) . "\n");
        foreach ($server->connections as $other) $server->send($other, "$fd: $line");
    });
    $server->on('Close', function ($server, $fd) { echo "closed $fd\n"; });
    PHP, ['worker_num' => 2, 'open_eof_split' => true, 'package_eof' => "\n", 'package_max_length' => 100], 'Swoole\Server');
for ($sockets = []; count($sockets) < 4; ) echo fgets($sockets[] = $served->connect());
fwrite($sockets[0], "who\nhel");
echo fgets($sockets[0]);
fwrite($sockets[0], "lo\n");
echo implode(array_map(fgets(...), $sockets));
fwrite($sockets[1], "bye\n");
echo json_encode(stream_get_contents($sockets[1])), " ", $served->line();
fclose($sockets[2]);
echo $served->line();
fwrite($sockets[3], str_repeat('x', 101));
echo $served->line(), $served->line();
$served->signal(15);
echo json_encode(stream_get_contents($sockets[0])), "\n";
$sockets = [];
echo $served->rest();

$served = new Served('$server->on("Receive", fn($server, $fd, $reactor, $data) => $server->send($fd, "<" . substr($data, 2) . ">"));',
                     ['open_length_check' => true, 'package_length_type' => 'n', 'package_body_offset' => 2], 'Swoole\Server');
$socket = $served->connect("\0\2ab\0\1c\0\5d");
stream_socket_shutdown($socket, STREAM_SHUT_WR);
echo stream_get_contents($socket);
--EXPECT--
1
2
3
4
127.0.0.1 4
1: hello
1: hello
1: hello
1: hello
"" closed 2
closed 3
WARNING Closed connection #4: a packet exceeds package_max_length
closed 4
""
closed 1
returned
status 0
<ab><c>
