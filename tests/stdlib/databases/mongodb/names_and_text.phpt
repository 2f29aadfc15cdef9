--TEST--
The names of clients, databases and collections, and the text of each type
--FILE--
<?php
require __DIR__ . '/helpers.inc';
// The port is this test's own, and nothing listens there.
$bound = stream_socket_server('tcp://127.0.0.1:0', flags: STREAM_SERVER_BIND);
$client = new MongoClient($address = stream_socket_get_name($bound, false), ['connect' => false]);
$db = $client->__get('shop');
$items = $db->__get('items');
show($client->__toString() === $address, $db->__toString(), $items->__toString(), $items->getName(), $items->__get('old')->getName());
show(new MongoCollection(new MongoDB($client, 'a'), 'b')->__toString());
show_failure(fn () => $client->connect(), false);
foreach ([new MongoBinData('bytes'), new MongoCode('return 1;'), new MongoDate(5, 250_000), new MongoInt32('7'), new MongoInt64('8'),
          new MongoRegex('/a+/i'), new MongoTimestamp(9, 1), MongoId::__set_state(['$id' => '0123456789abcdef01234567'])] as $value) {
    show($value::class, $value->__toString());
}
--EXPECT--
true "shop" "shop.items" "items" "items.old"
"a.b"
MongoConnectionException 71
"MongoBinData" "<Mongo Binary Data>"
"MongoCode" "return 1;"
"MongoDate" "0.25000000 5"
"MongoInt32" "7"
"MongoInt64" "8"
"MongoRegex" "\/a+\/i"
"MongoTimestamp" "9"
"MongoId" "0123456789abcdef01234567"
