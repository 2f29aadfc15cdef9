--TEST--
Collections are made, listed and dropped, and a cursor takes fields, a hint and time-outs
--NEEDS--
MINPHP_TEST_MONGODB_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = own_database();
$log = $db->createCollection('log', ['capped' => true, 'size' => 4096, 'max' => 2]);
$log->batchInsert([['_id' => 1, 'n' => 9], ['_id' => 2, 'n' => 8], ['_id' => 3, 'n' => 7]]);
show("$log" === "$db.log", $log->count(), in_array("$db", array_column(new MongoClient(address())->listDBs()['databases'], 'name')));
show($log->ensureIndex('n')['ok'], array_column($log->getIndexInfo(), 'name'));
show(iterator_to_array($log->find()->fields(['_id' => false])->hint(['n' => 1]), false));
show_failure(fn () => $log->find(['$where' => 'sleep(1000) || true'])->timeout(20)->getNext(), false);
show_failure(fn () => $log->find(['$where' => 'sleep(5000) || true'])->maxTimeMS(20)->getNext(), false);

$cursor = $log->find();
show($cursor->rewind(), $cursor->key(), $cursor->current(), $cursor->next(), $cursor->valid(), $cursor->next(), $cursor->valid());
show($db->dropCollection($log)['ok'], $db->getCollectionNames());
--EXPECT--
true 2 true
1.0 ["_id_","n_1"]
[{"n":7},{"n":8}]
MongoCursorTimeoutException 80
MongoExecutionTimeoutException 50
null "2" {"_id":2,"n":8} null true null false
1.0 []
