--TEST--
Bad, oversized and late requests are refused without reaching the script
--FILE--
<?php
require "harness.inc";
$handler = '$server->on("Request", fn($request, $response) => $response->end("served"));';
$served = new Served($handler);
$post = fn(string $type, string $body) => request('/', "Content-Type: $type\r\nContent-Length: " . strlen($body) . "\r\n", 'POST') . $body;
foreach ([
    'large head' => request('/', 'X: ' . str_repeat('x', 70_000) . "\r\n"),
    'many fields' => request('/', str_repeat("X: x\r\n", 300)),
    'large body' => $post('a/b', str_repeat('x', 3_000_000)),
    'large body, expected' => request('/', "Expect: 100-continue\r\nContent-Length: 3000000\r\n"),
    'large chunk' => request('/', "Transfer-Encoding: chunked\r\n") . "300000\r\n",
    'many variables' => $post('application/x-www-form-urlencoded', str_repeat('a[]=1&', 1001)),
    'deep query' => request('/?a' . str_repeat('[]', 65)),
    'two framings' => request('/', "Content-Length: 5\r\nTransfer-Encoding: chunked\r\n") . "0\r\n\r\n",
    'unknown coding' => request('/', "Transfer-Encoding: gzip, chunked\r\n"),
    'cut form' => $post('multipart/form-data; boundary=b', "--b\r\n\r\nx"),
    'bare line feeds' => "GET / HTTP/1.1\nHost: test\n\n",
    'relative path' => request('a'),
    'expectation' => request('/', "Expect: miracles\r\n"),
] as $name => $bytes) {
    $socket = $served->connect($bytes . request('/'));
    echo "$name: ", body_from($socket), stream_get_contents($socket), "\n";
    fclose($socket);
}
echo $served->get('/'), "\n", $served->stop();

$served = new Served($handler, ['max_idle_time' => 0.2]);
$sockets = array_map($served->connect(...), ['', 'GET / HT', request('/', "Content-Length: 2\r\n") . 'x']);
$trickling = $served->connect("GET / HTTP/1.1\r\nX: ");
for ($none = null; ($readable = [$trickling]) && !stream_select($readable, $none, $none, 0, 20_000); fwrite($trickling, 'x'));
echo implode(' ', array_map(body_from(...), [...$sockets, $trickling])), "\n";
--EXPECT--
large head: 431
many fields: 431
large body: 413
large body, expected: 413
large chunk: 413
many variables: 413
deep query: 414
two framings: 400
unknown coding: 501
cut form: 400
bare line feeds: 400
relative path: 400
expectation: 417
served
returned
status 0
408 408 408 408
