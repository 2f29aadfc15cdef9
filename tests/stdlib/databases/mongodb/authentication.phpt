--TEST--
A user logs in by the address or by options
--NEEDS--
MINPHP_TEST_MONGODB_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = own_database();
$db->command(['createUser' => 'ann', 'pwd' => 'p@ss?&', 'roles' => []]);
$user = fn (MongoClient $client) => $client->admin->command(['connectionStatus' => 1])['authInfo']['authenticatedUsers'][0]['user'] ?? null;
show($user(new MongoClient('mongodb://ann:' . rawurlencode('p@ss?&') . '@' . address() . "/$db")));
show($user(new MongoClient(address(), ['username' => 'ann', 'password' => 'p@ss?&', 'db' => "$db"])), $user(new MongoClient(address())));
show_failure(fn () => new MongoClient(address(), ['username' => 'ann', 'password' => 'wrong', 'db' => "$db"]));
$db->command(['dropUser' => 'ann']);
--EXPECT--
"ann"
"ann" null
MongoConnectionException 71: Authentication failed.
