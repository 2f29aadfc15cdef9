--TEST--
A connection's time-out does not count the look-up of its name
--FILE--
<?php
$server = stream_socket_server('tcp://127.0.0.1:0');
$port = explode(':', stream_socket_get_name($server, false))[1];
for ($i = 0, $connected = 0; $i < 20; $i++) {
    $connected += is_resource(stream_socket_client("tcp://localhost:$port", timeout: 0));
}
echo $connected;
--EXPECT--
20
