--TEST--
A command parks only its coroutine, and ends at a time-out or a cancellation
--NEEDS--
MINPHP_TEST_MONGODB_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$admin = (new MongoClient(address()))->admin;
$sleep = ['sleep' => 1, 'lock' => 'none', 'secs' => 60];
$id = go(fn () => show_failure(fn () => $admin->command($sleep)));
show($admin->command(['ping' => 1]));
Co::cancel($id);

show_failure(fn () => $admin->command($sleep, ['socketTimeoutMS' => 20]));
show_failure(fn () => Minphp\deadline(0.02, fn () => $admin->command($sleep)));

$group = new Minphp\TaskGroup();
$c = own_database()->numbers;
foreach (range(1, 20) as $n) $group->go(fn () => $c->insert(['_id' => $n]) ? $c->findOne(['_id' => $n])['_id'] : 0);
show($group->wait() === range(1, 20));

$cursor = $c->find();
$id = go(fn () => $cursor->getNext());
show_failure(fn () => $cursor->reset());
Co::join([$id]);
--EXPECT--
{"ok":1.0}
MongoCursorException 3: Operation canceled
MongoCursorTimeoutException 80: Read timed out
Swoole\Coroutine\TimeoutException 0: The time limit has passed
true
Error 0: The MongoCursor is in use by another coroutine
