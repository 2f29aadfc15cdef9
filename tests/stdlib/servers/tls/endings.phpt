--TEST--
A connection that is cut off is not a clean end, and a silent peer times out
--FILE--
<?php
require "peers.inc";
[$server, $client] = trusted_pair();
fwrite($server, "whole");
unset($server);
var_dump(stream_get_contents($client), feof($client));

echo "cut off\n";
[$listener, $port] = listen(identity('server'));
$process = proc_open([getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY, '-r', "require 'peers.inc';
    \$socket = connect('tls://127.0.0.1:$port', ['cafile' => 'server.pem']);
    fgets(\$socket);
    fwrite(\$socket, 'half');
    sleep(60);"], [], $pipes);
$server = stream_socket_accept($listener, 30);
fwrite($server, "go\n");
var_dump(fread($server, 10));
proc_terminate($process, 9);
proc_close($process);
var_dump(feof($server), fread($server, 10), feof($server));

echo "the end of a script\n";
$process = proc_open([getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY, '-r', "require 'peers.inc';
    class Holder { static \$socket; }
    Holder::\$socket = connect('tls://127.0.0.1:$port', ['cafile' => 'server.pem']);
    fgets(Holder::\$socket);
    fwrite(Holder::\$socket, 'all');"], [], $pipes);
$server = stream_socket_accept($listener, 30);
fwrite($server, "go\n");
var_dump(stream_get_contents($server));
proc_close($process);

echo "silence\n";
[$silent, $silent_port] = listen([], 'tcp');
go(function () { Co::sleep(0.001); echo "others run\n"; });
var_dump(@connect("tls://127.0.0.1:$silent_port", ['cafile' => 'server.pem'], $problem, 0.05), $problem);
[$server, $client] = trusted_pair();
stream_set_timeout($client, 0, 10000);
var_dump(fread($client, 1), stream_get_meta_data($client)['timed_out']);

echo "plain text\n";
$plain = stream_socket_client("tcp://127.0.0.1:$port");
fwrite($plain, "GET / HTTP/1.0\r\n\r\n");
var_dump(stream_socket_accept($listener));
--EXPECTF--
string(5) "whole"
bool(true)
cut off
string(4) "half"

Warning: fread(): SSL: The connection ended without close_notify, so its data may be cut short in %s on line %d
bool(false)
bool(false)
bool(true)
the end of a script
string(3) "all"
silence
others run
bool(false)
string(24) "SSL: Handshake timed out"
bool(false)
bool(true)
plain text

Warning: stream_socket_accept(): SSL operation failed with code 1. OpenSSL Error messages:
error:0A00009C:SSL routines::http request in %s on line %d

Warning: stream_socket_accept(): Failed to enable crypto in %s on line %d

Warning: stream_socket_accept(): Accept failed: The TLS handshake failed in %s on line %d
bool(false)
