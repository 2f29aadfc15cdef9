--TEST--
Bad settings, and servers that refuse, say nothing or talk nonsense
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = new Co\MySQL();
foreach ([['host' => null], ['user' => ''], ['user' => "a\0b"], ['port' => 70000], ['charset' => 'utf16'], ['pasword' => 'x']] as $change) {
    try {
        $db->connect(settings($change));
    } catch (Co\MySQL\Exception $error) {
        echo $error->getMessage(), "\n";
    }
}
show($db->query('SELECT 1'), $db->error, $db->begin(), $db->prepare('SELECT 1'), $db->close());

// The port is this test's own, and nothing listens there.
$bound = stream_socket_server('tcp://127.0.0.1:0', flags: STREAM_SERVER_BIND);
$port = (int) explode(':', stream_socket_get_name($bound, false))[1];
show($db->connect(settings(['port' => $port])), $db->connect_errno, $db->connect_error);
show($db->connect(settings(['host' => 'unix:' . __DIR__ . '/missing.sock'])), $db->connect_error);

$silent = stream_socket_server('tcp://127.0.0.1:0');
$port = (int) explode(':', stream_socket_get_name($silent, false))[1];
show($db->connect(settings(['port' => $port, 'timeout' => 0.02])), $db->connect_error);
show($db->connect(settings(['port' => serve_once(fn ($client) => fwrite($client, "HTTP/1.1 400 Bad Request\r\n\r\n"))])), $db->connect_errno);
--EXPECT--
Parameter [host] is required
Parameter [user] is required
Parameter [user] has a null byte
Invalid port [70000]
Unknown charset [utf16]
Parameter [pasword] is not supported
false "SQLSTATE[HY000] [2002] MySQL is not connected" false false true
false 2002 "SQLSTATE[HY000] [2002] Connection refused"
false "SQLSTATE[HY000] [2002] No such file or directory"
false "SQLSTATE[HY000] [2002] Connection timed out"
false 2013
