--TEST--
A coroutine, timer or task starts with its creator's error handlers, and then has its own
--FILE--
<?php
function install(string $name): void {
    set_error_handler(function ($level, $message) use ($name) { echo "$name: $message\n"; });
}
$gate = new chan;
go(function () use ($gate) { $gate->pop(); trigger_error('with none of its own'); });
install('script');
$gate->push(1);

Co\run(function () use ($gate) {
    install('outer');
    install('inner');
    go(function () use ($gate) {
        $gate->pop();
        trigger_error('child');
        go(fn() => (new Fiber(fn() => trigger_error('fiber of a grandchild')))->start());
        restore_error_handler();
        trigger_error('child, having restored');
    });
    $scheduler = new Minphp\Scheduler;
    $scheduler->new_task((function () { yield; trigger_error('task'); install('task'); yield; trigger_error('task'); })());
    $scheduler->new_task((function () { yield; yield; trigger_error('other task'); })());
    install('later');
    $gate->push(1);
    $scheduler->run();
    Swoole\Timer::after(1, fn() => trigger_error('timer'));
    trigger_error('creator');
    install('last');
});

// A handler that waits goes on serving the others.
set_error_handler(function ($level, $message) use ($gate) { echo "patient: $message\n"; $gate->pop(); });
go(fn() => trigger_error('first'));
go(fn() => trigger_error('second'));
$gate->close();
--EXPECT--
script: with none of its own
inner: child
inner: fiber of a grandchild
outer: child, having restored
inner: task
task: task
inner: other task
later: creator
later: timer
patient: first
patient: second
