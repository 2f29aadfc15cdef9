--TEST--
TLS streams capture the peer's certificates, and take a curve and an earlier session
--FILE--
<?php
require 'common.inc';
$key = ec_key();
$options = ['config' => 'test.cnf', 'x509_extensions' => 'server'];
$certificate = openssl_csr_sign(openssl_csr_new(['CN' => 'oak'], $key, $options), null, $key, 2, $options);
openssl_x509_export_to_file($certificate, 'server.pem');
openssl_pkey_export_to_file($key, 'server.key');
$identity = ['local_cert' => 'server.pem', 'local_pk' => 'server.key', 'ecdh_curve' => 'secp384r1'];
$server = stream_socket_server('tls://127.0.0.1:0', context: stream_context_create(['ssl' => $identity]));
go(function () use ($server) {
    foreach (['first', 'second'] as $name) fwrite($peers[] = stream_socket_accept($server, 30), "$name\n");
});
$context = stream_context_create(['ssl' => ['cafile' => 'server.pem', 'capture_peer_cert' => true, 'capture_peer_cert_chain' => true,
                                            'peer_fingerprint' => ['sha256' => openssl_x509_fingerprint($certificate, 'sha256')]]]);
$earlier = null;
for ($round = 0; $round < 2; ++$round) {
    $client = stream_socket_client('tcp://' . stream_socket_get_name($server, false), context: $context);
    stream_socket_enable_crypto($client, true, STREAM_CRYPTO_METHOD_TLS_CLIENT, $earlier);
    $captured = stream_context_get_options($client)['ssl'];
    echo openssl_x509_parse($captured['peer_certificate'])['name'], ' ', count($captured['peer_certificate_chain']), ' ', fgets($client);
    $earlier = $client;
}
--EXPECT--
/CN=oak/C=NZ/O=Oak 1 first
/CN=oak/C=NZ/O=Oak 1 second
