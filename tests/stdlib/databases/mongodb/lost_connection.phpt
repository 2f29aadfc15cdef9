--TEST--
A cursor whose connection is lost throws, and the client connects again
--NEEDS--
MINPHP_TEST_MONGODB_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = own_database();
$db->rows->batchInsert(array_fill(0, 100, ['text' => str_repeat('x', 1000)]));

// Passes on only the first 30,000 bytes that the server sends on a connection.
$listener = stream_socket_server('tcp://127.0.0.1:0');
go(function () use ($listener) {
    for ($i = 0; $i < 2; $i++) {
        $client = stream_socket_accept($listener);
        $server = stream_socket_client('tcp://' . address());
        go(function () use ($client, $server) {
            @stream_copy_to_stream($client, $server);
            stream_socket_shutdown($server, STREAM_SHUT_WR);
        });
        stream_copy_to_stream($server, $client, 30_000);
        stream_socket_shutdown($client, STREAM_SHUT_RDWR);
    }
});

$client = new MongoClient(stream_socket_get_name($listener, false));
$rows = $client->selectCollection("$db", 'rows');
$cursor = $rows->find()->batchSize(20);
$seen = 0;
show_failure(function () use ($cursor, &$seen) { foreach ($cursor as $row) $seen++; }, false);
show_failure($cursor->hasNext(...));
show($seen, $rows->count(), $client->close());
--EXPECT--
MongoCursorException 3
MongoCursorException 3: The cursor has failed before its end
20 100 true
