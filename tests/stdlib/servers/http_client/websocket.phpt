--TEST--
A WebSocket to Node's server
--FILE--
<?php
require "peers.inc";
$client = node();
show($client, $client->push('early'));
show($client, $client->upgrade('/socket'));
echo $client->recv()->data, "\n";
foreach (['text', 'fragments', 'ping me'] as $message) {
    $client->push($message);
    echo $client->recv()->data, "\n";
}
var_dump($client->recv(0.01), $client->errCode === SOCKET_ETIMEDOUT, $client->connected);

$large = random_bytes(4 << 20);
for ($i = 0; $i < 3; $i++) go(fn () => $client->push($large, WEBSOCKET_OPCODE_BINARY));
for ($i = 0; $i < 3; $i++) var_dump(($frame = $client->recv())->data === $large && $frame->opcode === WEBSOCKET_OPCODE_BINARY);

$client->push('leave');
$frame = $client->recv();
echo $frame::class, " $frame->code $frame->reason\n";
var_dump($client->connected, $client->recv());

$client->upgrade('/socket');
$client->recv();
$client->push('vanish');
var_dump($client->recv());

$client->set(['max_response_size' => 100]);
$client->upgrade('/socket');
$client->recv();
$client->push(str_repeat('x', 101));
show($client, $client->recv());

$client->upgrade('/socket');
$client->recv();
$reader = go(fn () => show($client, $client->recv()));
$client->close();
while (Co::exists($reader)) Co::sleep(0.001);

show($client, $client->upgrade('/elsewhere'));
$client = scripted(["HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: wrong\r\n\r\n"]);
show($client, $client->upgrade('/'));
--EXPECTF--
false 0 There is no open WebSocket
true 101
welcome
text
two fragments
pong now
bool(false)
bool(true)
bool(true)
bool(true)
bool(true)
bool(true)
Swoole\WebSocket\CloseFrame 4000 as asked
bool(false)
bool(false)
string(0) ""
false 101 The message is larger than max_response_size
false 101 Operation canceled
false 400 Bad RequestThe server has not accepted the WebSocket
false 101 The server has not accepted the WebSocket
