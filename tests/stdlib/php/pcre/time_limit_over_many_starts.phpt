--TEST--
a time limit ends a search that fails slowly at each starting point
--FILE--
<?php
set_time_limit(1);
preg_match('/(?=a)[ab]*+[cd]/', str_repeat('a', 5000000));
echo "not stopped";
--EXPECTF--
Fatal error: Maximum execution time of 1 second exceeded in %s on line %d
