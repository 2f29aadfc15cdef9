--TEST--
Destructors still run after an uncaught exception
--FILE--
<?php
class Named { function __destruct() { echo "destroyed\n"; } }
$global = new Named;
register_shutdown_function(fn() => print "shutdown\n");
throw new Exception('lost');
--EXPECTF--
Fatal error: Uncaught Exception: lost in %s:5
Stack trace:
#0 {main}
  thrown in %s on line 5
shutdown
destroyed
