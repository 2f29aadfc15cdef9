--TEST--
curl and OpenSSL's own client and server understand minphp's TLS
--FILE--
<?php
require "peers.inc";
certify('server');
[$listener, $port] = listen(identity('server'));
go(function () use ($listener) {
    for ($served = 0; $served < 3; $served++) {
        $socket = stream_socket_accept($listener, 30);
        while (trim(fgets($socket)) !== '');
        fwrite($socket, "HTTP/1.0 200 OK\r\n\r\nover " . stream_get_meta_data($socket)['crypto']['protocol'] . "\n");
        fclose($socket);
    }
});
echo shell_exec("curl -sS --noproxy '*' --cacert server.pem https://127.0.0.1:$port/ 2>&1");
foreach (['-tls1_2', '-tls1_3'] as $version) {
    $command = "printf 'GET /\\n\\n' | openssl s_client -quiet -verify_return_error -CAfile server.pem $version -connect 127.0.0.1:$port";
    echo exec("$command 2>/dev/null", result_code: $status), " $status\n";
}

$command = 'exec openssl s_server -rev -naccept 1 -accept 127.0.0.1:0 -cert server.pem -key server.key';
$process = proc_open($command, [1 => ['pipe', 'w'], 2 => ['file', '/dev/null', 'w']], $pipes);
while (!preg_match('/^ACCEPT .*:(\d+)/', fgets($pipes[1]), $match));
ini_set('openssl.cafile', 'server.pem');
$socket = fsockopen('ssl://127.0.0.1', (int) $match[1]);
fwrite($socket, "olleh\n");
echo fgets($socket);
fclose($socket);
proc_close($process);
--EXPECTF--
over TLSv1.3
over TLSv1.2 0
over TLSv1.3 0
hello
