--TEST--
Lock, Barrier and WaitGroup
--FILE--
<?php
use Swoole\Coroutine\{Barrier, Lock, WaitGroup};
$lock = new Lock();
$barrier = Barrier::make();
foreach (['a', 'b', 'c'] as $name) {
    go(function () use ($name, $lock, $barrier) {
        $lock->lock();
        echo "$name in, ";
        usleep(1000);
        echo "$name out\n";
        $lock->unlock();
    });
}
$was_free = $lock->trylock();
Barrier::wait($barrier);
var_dump($was_free, $barrier, $lock->trylock());

$group = new WaitGroup(1);
var_dump($group->wait(0.001));
go(function () use ($group) { usleep(1000); $group->done(); });
var_dump($group->wait());
try { $group->done(); } catch (BadMethodCallException $e) { echo $e->getMessage(); }
--EXPECT--
a in, a out
b in, b out
c in, c out
bool(false)
NULL
bool(true)
bool(false)
bool(true)
WaitGroup misuse: negative counter
