--TEST--
Servers speak TLS with curl and Node
--FILE--
<?php
require "harness.inc";
exec('openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -nodes -keyout key.pem -out cert.pem 2>&1');
file_put_contents('large', random_bytes(1_500_000));
$served = new Served(<<<'PHP'
    $server->on('Request', fn($request, $response) => $request->getMethod() === 'GET' ? $response->sendfile('large') : $response->end($request->getContent()));
    $server->on('Message', fn($server, $frame) => $server->push($frame->fd, $frame));
    PHP, ['worker_num' => 2, 'ssl_cert_file' => 'cert.pem', 'ssl_key_file' => 'key.pem'], 'Swoole\WebSocket\Server', 'SWOOLE_SOCK_TCP | SWOOLE_SSL');
foreach (['--tls-max 1.2', "-H 'Content-Type: a/b' --data-binary @large"] as $options) {
    echo $served->curl("--cacert cert.pem $options -w '%{num_connects} ' https://URL/ -o a https://URL/ -o b");
    var_dump(md5_file('a') === md5_file('large') && md5_file('b') === md5_file('large'));
}
echo $served->get('/'), "\n", $served->node(<<<'JS'
    const socket = new (require('ws'))('wss://URL/', {ca: require('fs').readFileSync('cert.pem')});
    socket.on('open', () => socket.send('echo')).on('message', data => { console.log(String(data)); socket.close(); });
    JS);
echo $served->stop();
--EXPECT--
1 0 bool(true)
1 0 bool(true)
no response
echo
returned
status 0
