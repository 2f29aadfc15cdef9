--TEST--
Versions, ALPN, SNI, passphrases and options that are refused
--FILE--
<?php
require "peers.inc";
certify('server');
certify('first', 'DNS:first.test');
certify('any', 'DNS:*.any.test');
certify('locked', more: '-passout pass:secret');
$trust = ['cafile' => 'server.pem'];
$crypto = fn (array $ends) => $ends[1] ? stream_get_meta_data($ends[1])['crypto'] : null;

echo $crypto(pair(identity('server'), $trust))['protocol'], "\n";
echo $crypto(pair(identity('server'), $trust, 'tlsv1.2://127.0.0.1'))['protocol'], "\n";
echo $crypto(pair(identity('server') + ['crypto_method' => STREAM_CRYPTO_METHOD_TLSv1_2_SERVER], $trust))['protocol'], "\n";
$old = $trust + ['max_proto_version' => STREAM_CRYPTO_PROTO_TLSv1_2];
var_dump($crypto(pair(identity('server') + ['min_proto_version' => STREAM_CRYPTO_PROTO_TLSv1_3], $old)));
echo $crypto(pair(identity('server'), $old + ['ciphers' => 'ECDHE-ECDSA-AES128-GCM-SHA256']))['cipher_name'], "\n";
echo $crypto(pair(identity('server') + ['alpn_protocols' => 'b,a'], $trust + ['alpn_protocols' => 'c,a,b']))['alpn_protocol'], "\n";

$hosts = identity('server') + ['SNI_server_certs' => ['first.test' => identity('first'), '*.any.test' => identity('any')]];
foreach (['first.test' => 'first', 'x.any.test' => 'any', 'localhost' => 'server'] as $host => $name) {
    var_dump((bool) pair($hosts, ['cafile' => "$name.pem", 'peer_name' => $host])[1]);
}
var_dump((bool) pair($hosts, ['cafile' => 'first.pem', 'peer_name' => 'first.test', 'SNI_enabled' => false])[1]);

echo "passphrases\n";
foreach ([[], ['passphrase' => 'wrong'], ['passphrase' => 'secret']] as $options) {
    var_dump((bool) pair(identity('locked') + $options, ['cafile' => 'locked.pem'])[1]);
}

echo "a renewed certificate\n";
copy('server.pem', 'former.pem');
certify('server');
var_dump((bool) pair(identity('server'), ['cafile' => 'former.pem'])[1], (bool) pair(identity('server'), $trust)[1]);

[$server, $port] = listen([], 'tcp');
foreach ([['peer_fingerprint' => 'abc']] as $options) {
    try {
        connect("tls://127.0.0.1:$port", $options);
    } catch (ValueError $error) {
        echo $error->getMessage(), "\n";
    }
}
echo implode(' ', stream_get_transports()), "\n";
--EXPECTF--
TLSv1.3
TLSv1.2
TLSv1.2
NULL
ECDHE-ECDSA-AES128-GCM-SHA256
b
bool(true)
bool(true)
bool(true)
bool(false)
passphrases
bool(false)
bool(false)
bool(true)
a renewed certificate
bool(false)
bool(true)
stream_socket_client(): The ssl option "peer_fingerprint" must be an MD5 or SHA-1 digest, or an array such as ["sha256" => $digest]
tcp udp unix udg ssl tls tlsv1.0 tlsv1.1 tlsv1.2 tlsv1.3
