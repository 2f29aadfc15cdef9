--TEST--
Encrypted streams carry large data both ways, and work with stream_select
--FILE--
<?php
require "peers.inc";
[$server, $client] = trusted_pair();
$data = random_bytes(3 << 20);
go(function () use ($server) {
    stream_copy_to_stream($server, $server);
    fclose($server);
});
go(function () use ($client, $data) {
    fwrite($client, $data);
    stream_socket_shutdown($client, STREAM_SHUT_WR);
});
var_dump(stream_get_contents($client) === $data, feof($client));

echo "records that have left the socket\n";
[$server, $client] = trusted_pair();
foreach (['a', 'b', 'c'] as $piece) fwrite($server, $piece);
$none = null;
for ($received = ''; strlen($received) < 3; $received .= fread($client, 10)) {
    $ready = [$client];
    if (stream_select($ready, $none, $none, 10) !== 1) exit('stalled');
}
$ready = [$client];
var_dump($received, stream_select($ready, $none, $none, 0));

echo "a full socket\n";
stream_set_blocking($server, false);
for ($sent = 0; ($count = fwrite($server, substr($data . $data, $sent % strlen($data), 1 << 20))) > 0;) $sent += $count;
$rest = substr($data . $data, $sent % strlen($data), 20000);
var_dump(fwrite($server, "something else"));
stream_set_blocking($server, true);
go(function () use ($server, $rest) {
    foreach (str_split($rest, 1000) as $piece) fwrite($server, $piece);
    fclose($server);
});
var_dump(stream_get_contents($client) === substr(str_repeat($data, intdiv($sent, strlen($data)) + 2), 0, $sent + 20000));

echo "feof beside a waiting reader\n";
[$server, $client] = trusted_pair();
go(function () use ($client) { echo fgets($client); });
fwrite($server, "woken\n");
var_dump(feof($client));
try {
    stream_socket_sendto($client, 'secret');
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
--EXPECTF--
bool(true)
bool(true)
records that have left the socket
string(3) "abc"
int(0)
a full socket

Warning: fwrite(): SSL: A write that was cut short must go on with the same bytes in %s on line %d
bool(false)
bool(true)
feof beside a waiting reader
bool(false)
stream_socket_sendto(): Argument #1 ($socket) must not be an encrypted stream
woken
