--TEST--
An uncaught exception in a coroutine ends the script, and says where that was started
--FILE--
<?php
go(function () { try { sleep(100); } finally { echo "never\n"; } });
go(function () {
    usleep(1000);
    throw new Exception('lost?');
});
--EXPECTF--
Fatal error: Uncaught Exception: lost? in %s:5
Stack trace:
#0 [internal function]: {closure:%s:3}()
#1 {main}
  thrown in coroutine 2 (started at %s:%d) in %s on line 5
