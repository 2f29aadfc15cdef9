--TEST--
A TCP connection: time-outs, non-blocking reads, half-close and a peer that has gone
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

$server = stream_socket_server('tcp://127.0.0.1:0');
show(stream_socket_accept($server, 0.001));
$client = stream_socket_client(stream_socket_get_name($server, false));
$peer = stream_socket_accept($server, 5, $name);
show($name === stream_socket_get_name($client, false));
stream_set_timeout($peer, 0, 1000);
show(fread($peer, 1), stream_get_meta_data($peer)['timed_out'], fwrite($client, 'part'), fgets($peer));
stream_set_blocking($peer, false);
show(fread($peer, 1), fgets($peer), feof($peer), stream_socket_shutdown($client, STREAM_SHUT_WR), feof($peer));
show(fwrite($peer, "still open\n"), fgets($client), fclose($client));
for ($i = 0; $i < 1000 && @fwrite($peer, 'x'); $i++) usleep(100);
echo error_get_last()['message'], "\n";
show(stream_socket_client('tcp://127.0.0.1', $code, $message), $code, $message);
--EXPECTF--
Warning: stream_socket_accept(): Accept failed: Connection timed out in %s on line %d
[false]
[true]
[false,true,4,"part"]
["",false,false,true,true]
[11,"still open\n",true]
fwrite(): Send of 1 bytes failed with errno=32 Broken pipe

Warning: stream_socket_client(): Unable to connect to tcp://127.0.0.1 (Failed to parse address "127.0.0.1") in %s on line %d
[false,0,"Failed to parse address \"127.0.0.1\""]
