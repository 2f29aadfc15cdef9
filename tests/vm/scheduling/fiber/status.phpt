--TEST--
A fiber that has resumed another is running, and a tick function cannot switch
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
$outer = new Fiber(function () use (&$outer) { (new Fiber(fn() => var_dump($outer->isRunning(), $outer->isSuspended())))->start(); });
$outer->start();
register_tick_function(fn() => Fiber::suspend());
attempt((new Fiber(function () { declare(ticks=1) { $a = 1; } }))->start(...));
--EXPECT--
bool(true)
bool(false)
FiberError: Cannot switch fibers in current execution context
