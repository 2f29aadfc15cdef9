--TEST--
Node's server understands each kind of request, on one connection
--FILE--
<?php
require "peers.inc";
$client = node();
$client->get('/port');
$first_port = $client->body;

show($client, $client->post('/describe?a=1', ['name' => 'a b', 'list' => [1, 2]]));
$client->setHeaders(['X-Number' => 5, 'X-List' => ['a', 'b'], 'X-Absent' => null, 'Content-Length' => 1, 'content-type' => 'text/x']);
$client->setMethod('PUT');
$client->setData('raw');
show($client, $client->execute('/describe'));
$client->setHeaders([]);
show($client, $client->execute('/describe'));
show($client, $client->get('/nothing'));
$client->setMethod('HEAD');
show($client, $client->execute('/file'));

file_put_contents('upload.txt', '0123456789' . str_repeat('x', 300000));
$client->addFile('upload.txt', 'whole');
$client->addFile('upload.txt', 'range', 'text/plain', 'part.txt', 2, 3);
$client->addData('bytes', 'memory', filename: 'data.bin');
show($client, $client->post('/describe', ['note' => "a&b=c", 'deep' => ['k' => 1]]));

$large = random_bytes(12 << 20);
var_dump($client->post('/echo', $large) && $client->body === $large);

$client->setCookies(['old' => 'x', 'own' => 'a;b']);
$client->setBasicAuth('user', 'secret');
show($client, $client->get('/chunks'));
echo json_encode([$client->headers['x-twice'], $client->headers['transfer-encoding'], $client->getCookies(), count($client->set_cookie_headers)]), "\n";
show($client, $client->get('/describe'));

$client->setDefer();
var_dump($client->get('/port'), $client->statusCode, $client->recv(), $client->body === $first_port);
$client->set(['defer' => false, 'keep_alive' => false]);
$client->get('/port');
var_dump($client->connected, $client->get('/port'), $client->body === $first_port);
--EXPECTF--
true 200 POST /describe?a=1 {"content-type":"application/x-www-form-urlencoded","content-length":"36"} name=a+b&list%5B0%5D=1&list%5B1%5D=2
true 200 PUT /describe {"x-number":"5","x-list":"a, b","content-type":"text/x","content-length":"3"} raw
true 200 PUT /describe {"content-length":"0"}
true 404 missing
true 200
true 200 POST /describe {} note=a&b=c,deep[k]=1,whole: upload.txt application/octet-stream 300010 012345678,range: part.txt text/plain 3 234,memory: data.bin application/octet-stream 5 bytes
bool(true)
true 201 first second
[["a","b"],"chunked",{"own":"a;b","token":"a b=+"},2]
true 200 GET /describe {"authorization":"Basic dXNlcjpzZWNyZXQ=","cookie":"own=a%3Bb; token=a%20b=+"}
bool(true)
int(0)
bool(true)
bool(true)
bool(false)
bool(true)
bool(false)
