--TEST--
What a script can learn about its coroutines, channels and options
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function parked(string $word) {
    Co::defer(fn() => print "deferred\n");
    show($word, Co::getuid(), Co::yield(), Co::isCanceled());
    show(Co::yield(), Co::isCanceled());
}
$id = Co::create(parked(...), 'given');
show($id, Co::getuid(), iterator_to_array(Co::list()), iterator_to_array(Co::listCoroutines()));
show(array_column(Co::getBackTrace($id), 'function'), Co::getBackTrace(99), swoole_last_error() !== 0, swoole_clear_error(), swoole_last_error());
ob_start();
Co::printBackTrace($id, limit: 1);
echo str_replace(__FILE__, 'FILE', ob_get_clean());
Co::sleep(0.01);
show(Co::getElapsed($id) >= 5, Co::getElapsed(99));
Co::resume($id);
Co::cancel($id);

Co\run(function () {
    show(Co::disableScheduler(), Co::disableScheduler(), Co::enableScheduler(), Co::enableScheduler());
    try {
        Co::setTimeLimit(0.01);
        Co::sleep(3600);
    } catch (Swoole\Coroutine\TimeoutException) {
        echo "timed out\n";
    }
});

$channel = new Co\Channel(2);
show($channel->length(), $channel->push(1), $channel->isFull(), $channel->push(2), $channel->isFull(), $channel->length());
$group = new Co\WaitGroup(1);
show($group->add(2), $group->count(), $group->done(), $group->count());

$scheduler = new Co\Scheduler;
$scheduler->add(show(...), 'added');
$scheduler->parallel(2, show(...), 'twice');
$scheduler->set(['max_coroutine' => 50]);
show($scheduler->getOptions(), $scheduler->start());
show(swoole_async_set(['enable_deadlock_check' => false]), Co::getOptions());
show(Swoole\Runtime::setHookFlags(SWOOLE_HOOK_TCP), Swoole\Runtime::getHookFlags() === SWOOLE_HOOK_TCP);
show(Swoole\Runtime::enableCoroutine(), Swoole\Runtime::getHookFlags() === SWOOLE_HOOK_ALL);
show(swoole_strerror(2), swoole_cpu_num() >= 1);
--EXPECT--
[1,-1,[1],[1]]
[["yield","parked"],false,true,null,0]
#0 FILE(5): Swoole\Coroutine::yield()
[true,-1]
["given",1,true,false]
[false,true]
deferred
[true,false,true,false]
timed out
[0,true,false,true,true,2]
[null,3,null,2]
["added"]
["twice"]
["twice"]
[{"max_coroutine":50},true]
[null,{"max_coroutine":50,"enable_deadlock_check":false}]
[true,true]
[true,true]
["No such file or directory",true]
