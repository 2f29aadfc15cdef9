--TEST--
The methods that give the last response and the connection's ends
--FILE--
<?php
require 'peers.inc';
$client = scripted(["HTTP/1.1 201 Created\r\nX-Kind: note\r\nContent-Length: 4\r\n\r\nmade", '']);
echo json_encode([$client->getDefer(), $client->getpeername(), $client->get('/')]), "\n";
echo json_encode([$client->getStatusCode(), $client->getHeaders(), $client->getBody()]), "\n";
[$own, $peer] = [$client->getsockname(), $client->getpeername()];
echo json_encode([$own['address'], $own['port'] !== $client->port, $peer === ['address' => '127.0.0.1', 'port' => $client->port]]), "\n";
echo json_encode([$client->setDefer(), $client->getDefer(), $client->close()]), "\n";
--EXPECT--
[false,false,true]
[201,{"x-kind":"note","content-length":"4"},"made"]
["127.0.0.1",true,true]
[true,true,true]
