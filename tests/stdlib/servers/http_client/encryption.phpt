--TEST--
HTTPS verifies the server unless the script says otherwise
--FILE--
<?php
require "peers.inc";
exec('openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=own -addext subjectAltName=IP:127.0.0.1 -keyout own.key -out own.pem 2>&1');
$port = node('own')->port;
foreach ([
    [],
    ['ssl_cafile' => 'own.pem', 'ssl_host_name' => 'other.test'],
    ['ssl_cafile' => 'absent.pem'],
    ['ssl_verify_peer' => false],
    ['ssl_allow_self_signed' => true],
    ['ssl_cafile' => 'own.pem'],
] as $options) {
    $client = new Co\Http\Client('127.0.0.1', $port, true);
    $client->set($options);
    echo $client->get('/file') ? $client->body : $client->statusCode . ' ' . preg_replace('/.*\((.*)\)$/s', '$1', $client->errMsg), "\n";
}
$client->get('/port');
$first_port = $client->body;
$large = random_bytes(8 << 20);
var_dump($client->post('/echo', $large) && $client->body === $large, $client->get('/port') && $client->body === $first_port);
$client->upgrade('/socket');
$client->push('secret');
echo $client->recv()->data, ' ', $client->recv()->data, "\n";
--EXPECTF--
-1 self-signed certificate
-1 the peer's certificate is not for `other.test'
-1 Unable to read `absent.pem': No such file or directory
0123456789
0123456789
0123456789
bool(true)
bool(true)
welcome secret
