<?php
// Certificates made on the spot, and both ends of a connection on loopback.

// Writes NAME.pem and NAME.key. Without an issuer the certificate is self-signed.
function certify(string $name, string $names = 'DNS:localhost,IP:127.0.0.1', ?string $issuer = null, string $more = '-nodes'): void {
    $signing = $issuer ? "-CA $issuer.pem -CAkey $issuer.key" : '';
    exec("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=$name -addext subjectAltName=$names " .
         "$signing $more -keyout $name.key -out $name.pem 2>&1", $output, $status);
    if ($status !== 0) throw new Exception(implode("\n", $output));
}

function identity(string $name): array {
    return ['local_cert' => "$name.pem", 'local_pk' => "$name.key"];
}

function listen(array $options, string $scheme = 'tls'): array {
    $server = stream_socket_server("$scheme://127.0.0.1:0", context: stream_context_create(['ssl' => $options]));
    return [$server, (int) explode(':', stream_socket_get_name($server, false))[1]];
}

function connect(string $url, array $options, &$problem = null, float $timeout = 30) {
    return stream_socket_client($url, $code, $problem, $timeout, context: stream_context_create(['ssl' => $options]));
}

// The server's end and the client's, each of which may be false.
function pair(array $server_options, array $client_options, string $url = 'tls://127.0.0.1', &$problem = null): array {
    [$server, $port] = listen($server_options);
    $accepted = new chan(1);
    go(function () use ($server, $accepted) { $accepted->push([@stream_socket_accept($server, 30)]); });
    $client = @connect("$url:$port", $client_options, $problem);
    return [$accepted->pop()[0], $client];
}

function trusted_pair(): array {
    if (!is_file('server.pem')) certify('server');
    return pair(identity('server'), ['cafile' => 'server.pem']);
}
