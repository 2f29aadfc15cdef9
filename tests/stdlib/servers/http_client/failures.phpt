--TEST--
A response that is malformed, cut short, late or too large is an error, never half a result
--FILE--
<?php
require "peers.inc";
$ok = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
$chunked = "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";
foreach ([
    "HTTP/1.0 200 OK\r\n\r\nuntil the end",
    "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n$ok",
    "HTTP/1.1 204 No Content\r\n\r\n",
    '',
    "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhal",
    "{$chunked}3\r\nhal\r\n",
    "{$chunked}zz\r\n",
    "HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 3\r\n\r\nabc",
    "SSH-2.0\r\n\r\n",
    str_repeat("HTTP/1.1 100 Continue\r\n\r\n", 100),
    "HTTP/1.1 200 OK\r\nX: " . str_repeat('x', 70000),
    "HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n",
] as $answer) {
    $client = scripted([$answer]);
    show($client, $client->get('/'));
}
$client = scripted([function ($socket) use ($chunked) {
    for ($bytes = $chunked; @fwrite($socket, $bytes);) $bytes = "400\r\n" . str_repeat('x', 1024) . "\r\n";
}]);
$client->set(['max_response_size' => 100000]);
show($client, $client->get('/'));

echo "keep-alive\n";
$client = scripted([$ok, ''], [$ok, '']);
show($client, $client->get('/'));
show($client, $client->get('/'));
show($client, $client->post('/', ''));
show($client, $client->get('/'));
$client = scripted(["{$ok}HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nforged"], [$ok]);
$client->get('/');
show($client, $client->get('/'));

echo "waiting\n";
$silent = stream_socket_server('tcp://127.0.0.1:0');
$client = new Co\Http\Client('127.0.0.1', (int) explode(':', stream_socket_get_name($silent, false))[1]);
foreach ([fn ($id) => $client->close(), fn ($id) => Co::cancel($id)] as $end) {
    $caller = go(fn () => show($client, $client->get('/')));
    try {
        $client->get('/');
    } catch (Swoole\Error $error) {
        echo $error->getMessage(), "\n";
    }
    $end($caller);
    while (Co::exists($caller)) Co::sleep(0.001);
}
$client->set(['timeout' => 0.02]);
show($client, $client->get('/'));
show($client, $client->post('/', str_repeat('x', 30 << 20)));
var_dump($client->errCode === SOCKET_ETIMEDOUT, $client->connected);
--EXPECTF--
true 200 until the end
true 200 ok
true 204
false -3 The server has closed the connection
false -3 The server has closed the connection
false -3 The server has closed the connection
false -3 The response is not valid HTTP/1.x
false -3 The response is not valid HTTP/1.x
false -3 The response is not valid HTTP/1.x
false -3 Too many interim responses
false -3 The response's head is too large
false -3 The response is larger than max_response_size, 67108864 bytes
false -3 The response is larger than max_response_size, 100000 bytes
keep-alive
true 200 ok
true 200 ok
false -3 The server has closed the connection
false -1 Connection refused
true 200 ok
waiting
This HTTP client is in a request of another coroutine
false -%d Operation canceled
This HTTP client is in a request of another coroutine
false -%d Operation canceled
false -2 Connection timed out
false -2 Connection timed out
bool(true)
bool(false)
