--TEST--
The time limit holds while every coroutine waits
--FILE--
<?php
set_time_limit(1);
go(fn() => sleep(100));
--EXPECTF--
Fatal error: Maximum execution time of 1 second exceeded in %s
