--TEST--
exit abandons the other coroutines: destructors run, and finally blocks do not
--FILE--
<?php
class Noisy { function __construct(public $name) {} function __destruct() { echo "$this->name freed\n"; } }
go(function () { $held = new Noisy('parked'); try { sleep(100); } finally { echo "never\n"; } });
go(function () { $held = new Noisy('sorting'); $list = [2, 1]; usort($list, fn() => sleep(100)); });
Swoole\Timer::tick(1000, fn() => print "never\n");
exit;
--EXPECT--
sorting freed
parked freed
