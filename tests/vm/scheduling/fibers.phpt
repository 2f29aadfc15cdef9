--TEST--
A Fiber that waits parks the coroutine that resumed it
--FILE--
<?php
$fiber = new Fiber(function () {
    usleep(1000);
    Fiber::suspend(Co::getCid());
    usleep(1000);
    echo 'ends in ', Co::getCid(), "\n";
});
go(function () use ($fiber) {
    echo "starts in {$fiber->start()}\n";
    go($fiber->resume(...));
});
go(fn() => var_dump(Fiber::getCurrent()));
--EXPECT--
NULL
starts in 1
ends in 3
