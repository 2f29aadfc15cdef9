--TEST--
UDP and Unix sockets
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

$server = stream_socket_server('udp://127.0.0.1:0', flags: STREAM_SERVER_BIND);
$client = fsockopen('udp://127.0.0.1', (int) explode(':', stream_socket_get_name($server, false))[1]);
fwrite($client, 'ping');
show(stream_socket_recvfrom($server, 2, STREAM_PEEK), stream_socket_recvfrom($server, 100, 0, $sender));
show(stream_socket_sendto($server, 'pong', 0, $sender), fread($client, 100));

show(@stream_socket_client('unix://door', $code, $message), $code, $message);
$server = stream_socket_server('unix://door');
$client = stream_socket_client('unix://door');
show(stream_socket_get_name($client, true), fwrite($client, 'knock'), fread(stream_socket_accept($server), 9));
--EXPECT--
["pi","ping"]
[4,"pong"]
[false,2,"No such file or directory"]
["door",5,"knock"]
