--TEST--
Coroutine\Socket: time-outs, lines, packets, back-pressure, a second reader and datagrams
--FILE--
<?php
$server = new Co\Socket(AF_INET, SOCK_STREAM);
$server->bind('127.0.0.1');
$server->listen();
$client = new Co\Socket(AF_INET, SOCK_STREAM);
$client->connect('127.0.0.1', $server->getsockname()['port']);
$peer = $server->accept();

$client->send("one\ntw");
echo $peer->recvLine();
var_dump($peer->recvLine(timeout: 0.001), $peer->errCode === SOCKET_ETIMEDOUT);
$client->send("o\n" . pack('n', 3) . 'abc');
echo $peer->recvLine();
$peer->setProtocol(['open_length_check' => true, 'package_length_type' => 'n', 'package_body_offset' => 2]);
echo bin2hex($peer->recvPacket()), "\n";

$large = str_repeat('0123456789', 1_000_000);
go(fn() => $client->sendAll($large));
var_dump($peer->recvAll(strlen($large)) === $large);

go(function () use ($peer) { var_dump($peer->recv(), $peer->errCode === SOCKET_ECANCELED); });
try { $peer->recv(); } catch (Error) { echo "refused\n"; }
$peer->close();
Swoole\Event::wait();
var_dump($client->recv());

[$from, $to] = [new Co\Socket(AF_INET, SOCK_DGRAM), new Co\Socket(AF_INET, SOCK_DGRAM)];
$to->bind('127.0.0.1');
$from->sendto('127.0.0.1', $to->getsockname()['port'], 'ping');
echo $to->recvfrom($sender), ' from ', $sender['address'];
--EXPECT--
one
bool(false)
bool(true)
two
0003616263
bool(true)
refused
bool(false)
bool(true)
string(0) ""
ping from 127.0.0.1
