--TEST--
https://, straight and through a proxy's tunnel, parks only its coroutine
--FILE--
<?php
$key = openssl_pkey_new(['ec' => ['curve_name' => 'prime256v1']]);
openssl_x509_export_to_file(openssl_csr_sign(openssl_csr_new(['CN' => 'localhost'], $key), null, $key, 1), 'server.pem');
openssl_pkey_export_to_file($key, 'server.key');
$identity = stream_context_create(['ssl' => ['local_cert' => 'server.pem', 'local_pk' => 'server.key']]);
$listener = stream_socket_server('tcp://127.0.0.1:0', context: $identity);
$address = stream_socket_get_name($listener, false);
$show_head = fn ($peer) => print(preg_replace(['/:\d{4,}/', '/\r\n/'], ['', '|'], stream_get_line($peer, 999, "\r\n\r\n")) . "\n");
go(function () use ($listener, $show_head) {
    foreach ([false, true, false] as $is_proxy) {
        $peer = stream_socket_accept($listener, 30);
        if ($is_proxy) $show_head($peer) && fwrite($peer, "HTTP/1.0 200 OK\r\n\r\n");
        if (!@stream_socket_enable_crypto($peer, true, STREAM_CRYPTO_METHOD_TLS_SERVER)) return;
        $show_head($peer);
        fwrite($peer, "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\noak\n");
        fclose($peer);
    }
});
$trust = ['cafile' => 'server.pem'];
echo file_get_contents("https://$address/", context: stream_context_create(['ssl' => $trust + ['peer_name' => 'localhost']]));
$proxy = ['proxy' => "tcp://$address", 'header' => 'Proxy-Authorization: secret'];
echo file_get_contents('https://localhost/', context: stream_context_create(['ssl' => $trust, 'http' => $proxy]));
var_dump(@file_get_contents("https://$address/", context: stream_context_create(['ssl' => $trust])));
--EXPECT--
GET / HTTP/1.1|Host: 127.0.0.1|Connection: close
oak
CONNECT localhost:443 HTTP/1.0|Proxy-Authorization: secret
GET / HTTP/1.1|Host: localhost|Connection: close
oak
bool(false)
