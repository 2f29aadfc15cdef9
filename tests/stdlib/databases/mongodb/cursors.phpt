--TEST--
Cursors sort, page, nest, and are closed on the server
--NEEDS--
MINPHP_TEST_MONGODB_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = own_database();
$c = $db->numbers;
$c->batchInsert(array_map(fn ($n) => ['_id' => $n, 'odd' => $n % 2], range(1, 250)));
show(array_sum(array_column(iterator_to_array($c->find()), '_id')));
$cursor = $c->find(['odd' => 1], ['_id'])->sort(['_id' => -1])->skip(1)->limit(2);
show(iterator_to_array($cursor), iterator_to_array($cursor, false), $cursor->count(), $cursor->count(true), $cursor->dead());
show_failure(fn () => $cursor->limit(1));
$cursor->reset();
for ($cursor->limit(3)->batchSize(2); $cursor->hasNext();) echo $cursor->getNext()['_id'], ' ';
show($cursor->getNext(), $cursor->valid());

$seen = 0;
foreach ($c->find(['_id' => ['$lte' => 6]])->batchSize(2) as $outer) $seen += $c->findOne(['_id' => $outer['_id']])['_id'];
show($seen, array_keys(iterator_to_array($c->find([], ['_id' => 0])->limit(-2))));
show_failure(fn () => $c->find(['$nonsense' => 1])->getNext(), false);

$open = fn () => count((new MongoClient(address()))->admin->command(['aggregate' => 1, 'cursor' => (object) [],
    'pipeline' => [['$currentOp' => ['idleCursors' => true]], ['$match' => ['type' => 'idleCursor', 'ns' => "$c"]]]])['cursor']['firstBatch']);
$cursor = $c->find()->batchSize(2);
$cursor->getNext();
show($open());
unset($cursor);
show($open());

show($c->distinct('odd'), $c->aggregate([['$group' => ['_id' => '$odd', 'n' => ['$sum' => 1]]], ['$sort' => ['_id' => 1]]]));
show(count($c->aggregate(['$match' => ['odd' => 1]], ['$project' => ['odd' => 0]])['result']));
show($c->createIndex(['odd' => 1, '_id' => -1], ['unique' => true])['ok'], array_column($c->getIndexInfo(), 'name'));
show($c->deleteIndex(['odd' => 1, '_id' => -1])['ok'], $db->getCollectionNames(), $c->a->b->getName(), "$c" === "$c->db.numbers");
show($db->command(['nonsense' => 1])['ok'], $c->drop()['ok'], $db->listCollections());
--EXPECT--
31375
{"247":{"_id":247},"245":{"_id":245}} [{"_id":247},{"_id":245}] 125 2 true
MongoCursorException 0: cannot modify cursor after beginning iteration.
247 245 243 null false
21 [0,1]
MongoCursorException 2
1
0
[0,1] {"result":[{"_id":0,"n":125},{"_id":1,"n":125}],"ok":1.0}
125
1.0 ["_id_","odd_1__id_-1"]
1.0 ["numbers"] "numbers.a.b" true
0.0 1.0 []
