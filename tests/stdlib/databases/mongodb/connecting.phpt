--TEST--
Bad addresses and names, and servers that refuse or say nothing
--FILE--
<?php
require __DIR__ . '/helpers.inc';
// The port is this test's own, and nothing listens there.
$bound = stream_socket_server('tcp://127.0.0.1:0', flags: STREAM_SERVER_BIND);
$address = stream_socket_get_name($bound, false);
$later = ['connect' => false];
show_failure(fn () => new MongoClient("mongodb+srv://$address", $later));
show_failure(fn () => new MongoClient("mongodb://$address/?w=1&tlsInsecure=true", $later));
show_failure(fn () => new MongoClient($address, $later + ['readPreference' => 'secondary']));
show_failure(fn () => new MongoClient("a:b@$address/?authMechanism=PLAIN", $later));
show_failure(fn () => new MongoClient('mongodb://', $later), false);
show_failure(fn () => new MongoClient($address));

$client = new MongoClient($address, $later);
show($client->connected, "$client" === $address, (string) $client->a->b);
show_failure(fn () => $client->selectDB('a.b'));
show_failure(fn () => $client->a->selectCollection("b\0c"));
show_failure(fn () => $client->a->b->count(), false);
show_failure(fn () => (new class extends MongoClient { public function __construct() {} })->a, false);

$silent = stream_socket_server('tcp://127.0.0.1:0');
go(fn () => show_failure(fn () => new MongoClient(stream_socket_get_name($silent, false), ['connectTimeoutMS' => 20]), false));
echo "not blocked\n";
--EXPECTF--
MongoConnectionException 6: Only mongodb:// addresses are supported
MongoConnectionException 6: The connection option 'tlsInsecure' is not supported
MongoConnectionException 6: The connection option 'readPreference' is not supported
MongoConnectionException 6: The authentication mechanism 'PLAIN' is not supported
MongoConnectionException 6
MongoConnectionException 71: %sFailed to connect to: 127.0.0.1:%d: Connection refused%S
false true "a.b"
MongoException 2: Database name is empty, too long or contains invalid characters
MongoException 2: Collection name cannot be empty or contain null bytes
MongoConnectionException 71
Error 0
not blocked
MongoConnectionException 71
