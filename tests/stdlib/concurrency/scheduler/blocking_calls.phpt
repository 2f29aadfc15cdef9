--TEST--
A blocking call parks only its task, and tasks mix with coroutines
--FILE--
<?php
$channel = new chan();
$s = new Scheduler();
$s->new_task((function () use ($channel) {
    defer(fn() => print "deferred\n");
    Co::getContext()['name'] = 'first';
    echo $channel->pop(), "\n";
    yield;
    echo Co::getContext()['name'], "\n";
})());
$s->new_task((function () use ($channel) {
    yield;
    var_dump(isset(Co::getContext()['name']));
    go(function () use ($channel) { usleep(1000); $channel->push('pushed'); });
    while ($channel->stats()['consumer_num'] > 0) yield;
})());
$s->run();
--EXPECT--
bool(false)
pushed
first
deferred
