--TEST--
A connection that is lost in mid-query gives an error and no rows
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
// Passes on only so many of the server's bytes.
function cut_after(int $bytes): int {
    return serve_once(function ($client) use ($bytes) {
        $server = stream_socket_client('tcp://127.0.0.1:' . settings()['port']);
        go(fn () => @stream_copy_to_stream($client, $server));
        stream_copy_to_stream($server, $client, $bytes);
        stream_socket_shutdown($client, STREAM_SHUT_RDWR);
    });
}
$sql = 'SELECT seq FROM seq_1_to_5000';
foreach ([2000, 2003, 20_001] as $bytes) {
    $db = connect(['port' => cut_after($bytes)]);
    show($db->query($sql), $db->errno, $db->connected);
    $db = connect(['port' => cut_after($bytes)]);
    show($db->prepare($sql)->execute(), $db->errno, $db->connected);
}
$db = connect(['port' => cut_after(2000), 'fetch_mode' => true]);
for ($db->query($sql); $row = $db->fetch(););
show($row, $db->errno);

$db = connect();
$thread = $db->query('SELECT CONNECTION_ID() AS id')[0]['id'];
go(fn () => show($db->query('SELECT SLEEP(60)'), $db->errno !== 0, $db->connected));
connect()->query("KILL $thread");
--EXPECT--
false 2013 false
false 2013 false
false 2013 false
false 2013 false
false 2013 false
false 2013 false
false 2013
false true false
