--TEST--
A server gets neither a file of the client's nor its password in the clear
--FILE--
<?php
require __DIR__ . '/helpers.inc';
function send($client, int $number, string $payload): void {
    fwrite($client, pack('V', strlen($payload) | $number << 24) . $payload);
}
function receive($client): ?string {
    $header = stream_get_contents($client, 4);
    if (strlen($header) < 4) return null;
    $size = unpack('V', $header)[1] & 0xffffff;
    return $size > 0 ? stream_get_contents($client, $size) : '';
}
function greet($client): string {
    $capabilities = 0x0008_a28f;
    send($client, 0, "\x0a5.7.0\0" . pack('Va9vCvvCa10', 1, 'abcdefgh', $capabilities, 45, 2, $capabilities >> 16, 21, '')
        . "ijklmnopqrst\0mysql_native_password\0");
    return receive($client);
}
const OK = "\0\0\0\2\0\0\0";

$db = connect(['port' => serve_once(function ($client) {
    show('offers files', (unpack('V', greet($client))[1] & 0x80) !== 0);
    send($client, 2, OK);
    receive($client);
    send($client, 1, "\xfb" . __FILE__);
    show('file', receive($client));
    send($client, 3, OK);
})]);
show($db->query("LOAD DATA LOCAL INFILE '" . __FILE__ . "' INTO TABLE t"), $db->error);

$db->connect(settings(['port' => serve_once(function ($client) {
    greet($client);
    send($client, 2, "\xfemysql_clear_password\0");
    show('password', receive($client));
})]));
show($db->connected);
--EXPECT--
"offers files" false
"file" ""
false "SQLSTATE[HY000] [2000] Load data local infile forbidden"
false
"password" null
