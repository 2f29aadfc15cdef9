--TEST--
Services, protocols, interfaces, and a listener that a child inherits
--FILE--
<?php
if ($argc > 1) {
    $listener = fopen('php://fd/3', 'r+');
    exit(stream_get_meta_data($listener)['stream_type'] . ' ' . fgets(stream_socket_accept($listener, 30)));
}
echo json_encode([getservbyname('ssh', 'tcp'), getservbyname('none', 'tcp'), getservbyport(53, 'udp'), getservbyport(53, 'none'),
                  getprotobyname('udp'), getprotobyname('none'), getprotobynumber(6), getprotobynumber(999)]), "\n";
var_dump(is_string(gethostbyaddr('127.0.0.1')), @gethostbyaddr('none'));
var_dump(in_array('127.0.0.1', array_column(net_get_interfaces()['lo']['unicast'], 'address')));
$listener = stream_socket_server('tcp://127.0.0.1:0');
fwrite($client = pfsockopen(stream_socket_get_name($listener, false)), "oak\n");
proc_close(proc_open([PHP_BINARY, '-n', __FILE__, 'child'], [3 => $listener], $pipes));
--EXPECT--
[22,false,"domain",false,17,false,"tcp",false]
bool(true)
bool(false)
bool(true)
tcp_socket oak
