--TEST--
Inserting, updating and removing
--NEEDS--
MINPHP_TEST_MONGODB_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$c = own_database()->books;
$book = ['title' => 'A', 'pages' => 10];
show($c->insert($book), $book['_id'] instanceof MongoId, $c->findOne(['_id' => $book['_id']]) == $book);
show($c->insert(['_id' => 2, 'title' => 'B'], ['w' => 0]), $c->insert(['_id' => 3, 'title' => 'B'], ['w' => 'majority', 'j' => true])['ok']);
$object = (object) ['title' => 'C'];
$c->insert($object);
show($object->_id instanceof MongoId, $c->count(), $c->count(['title' => 'B']), $c->count([], ['limit' => 3]));
try {
    $c->insert($book);
} catch (MongoDuplicateKeyException $error) {
    show($error->getCode(), $error instanceof MongoCursorException, $error->getDocument()['code']);
}

show($c->update(['title' => 'B'], ['$set' => ['read' => true]]));
show($c->update(['title' => 'B'], ['$set' => ['read' => true]], ['multiple' => true]));
show($c->update(['_id' => 9], ['title' => 'Z'], ['upsert' => true]), $c->update(['_id' => 10], ['a' => 1])['updatedExisting']);
$book['pages'] = 11;
show($c->save($book)['updatedExisting'], $c->findOne(['title' => 'A'], ['pages' => 1, '_id' => 0]), $c->findOne(['title' => 'none']));
show($c->findAndModify(['_id' => 9], ['$inc' => ['n' => 2]], ['n'], ['new' => true]), $c->findAndModify(['_id' => 77], ['a' => 1]));
show_failure(fn () => $c->findAndModify(['_id' => 9], []), false);
show_failure(fn () => $c->update([], ['$nonsense' => ['a' => 1]]), false);
show_failure(fn () => $c->update([], ['a' => 1], ['multi' => true]));
show($c->remove(['title' => 'B'], ['justOne' => true]), $c->remove()['n'], $c->count());

$batch = [['n' => 1], ['_id' => 1]];
show($c->batchInsert($batch)['ok'], $batch[0]['_id'] instanceof MongoId);
show_failure(fn () => $c->batchInsert([['_id' => 1], ['_id' => 2]], ['continueOnError' => true]), false);
show_failure(fn () => $c->batchInsert([['_id' => 5], ['text' => "\xff"]]), false);
show($c->count());
--EXPECT--
{"ok":1.0,"n":0,"err":null,"errmsg":null} true true
true 1.0
true 4 2 3
11000 true 11000
{"ok":1.0,"nModified":1,"n":1,"updatedExisting":true,"err":null,"errmsg":null}
{"ok":1.0,"nModified":1,"n":2,"updatedExisting":true,"err":null,"errmsg":null}
{"ok":1.0,"nModified":0,"n":1,"upserted":9,"updatedExisting":false,"err":null,"errmsg":null} false
true {"pages":11} null
{"_id":9,"n":2} null
MongoResultException 9
MongoWriteConcernException 9
MongoException 6: The option 'multi' is not supported
{"ok":1.0,"n":1,"err":null,"errmsg":null} 4 0
1.0 true
MongoDuplicateKeyException 11000
MongoException 12
3
