--TEST--
stream_socket_enable_crypto starts and ends TLS, and lets no plain text through meanwhile
--FILE--
<?php
require "peers.inc";
certify('server');
function plain_pair(array $options = ['cafile' => 'server.pem']): array {
    [$listener, $port] = listen(identity('server'), 'tcp');
    $client = connect("tcp://127.0.0.1:$port", $options);
    return [stream_socket_accept($listener), $client];
}

[$server, $client] = plain_pair();
go(function () use ($server) {
    echo fgets($server);
    fwrite($server, "go ahead\n");
    stream_socket_enable_crypto($server, true, STREAM_CRYPTO_METHOD_TLS_SERVER);
    fwrite($server, strtoupper(fgets($server)));
    stream_socket_enable_crypto($server, false);
    fwrite($server, "plain again\n");
});
fwrite($client, "STARTTLS\n");
echo fgets($client);
var_dump(stream_socket_enable_crypto($client, true, STREAM_CRYPTO_METHOD_TLS_CLIENT));
fwrite($client, "secret\n");
echo fgets($client);
var_dump(stream_socket_enable_crypto($client, false), isset(stream_get_meta_data($client)['crypto']));
echo fgets($client);

echo "without blocking\n";
[$server, $client] = plain_pair();
stream_set_blocking($server, false);
stream_set_blocking($client, false);
var_dump(stream_socket_enable_crypto($client, true, STREAM_CRYPTO_METHOD_TLS_CLIENT), fwrite($client, 'early'));
for ($accepted = $connected = 0; $accepted === 0 || $connected === 0;) {
    $accepted = $accepted ?: stream_socket_enable_crypto($server, true, STREAM_CRYPTO_METHOD_TLS_SERVER);
    $connected = $connected ?: stream_socket_enable_crypto($client, true, STREAM_CRYPTO_METHOD_TLS_CLIENT);
}
var_dump($accepted, $connected);

echo "injected text\n";
[$server, $client] = plain_pair();
fwrite($client, "STARTTLS\nDELETE\n");
fgets($server);
var_dump(stream_socket_enable_crypto($server, true, STREAM_CRYPTO_METHOD_TLS_SERVER));

echo "a failed handshake\n";
[$server, $client] = plain_pair(['verify_peer' => false, 'peer_name' => 'other.test']);
go(fn () => @stream_socket_enable_crypto($server, true, STREAM_CRYPTO_METHOD_TLS_SERVER));
var_dump(@stream_socket_enable_crypto($client, true, STREAM_CRYPTO_METHOD_TLS_CLIENT), @fwrite($client, 'password'));

echo "closed meanwhile\n";
[$server, $client] = plain_pair();
go(fn () => var_dump(stream_socket_enable_crypto($client, true, STREAM_CRYPTO_METHOD_TLS_CLIENT)));
fclose($client);
Co::sleep(0.001);
var_dump(stream_socket_enable_crypto(STDIN, true, STREAM_CRYPTO_METHOD_TLS_CLIENT));
--EXPECTF--
STARTTLS
go ahead
bool(true)
SECRET
bool(true)
bool(false)
plain again
without blocking

Warning: fwrite(): SSL: The handshake is not complete in %s on line %d
int(0)
bool(false)
bool(true)
bool(true)
injected text

Warning: stream_socket_enable_crypto(): SSL: The stream has unread plain text in %s on line %d
bool(false)
a failed handshake
bool(false)
bool(false)
closed meanwhile
bool(false)

Warning: stream_socket_enable_crypto(): This stream does not support SSL/crypto in %s on line %d
bool(false)
