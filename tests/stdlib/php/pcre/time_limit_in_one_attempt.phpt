--TEST--
a time limit ends a single attempt that backtracks for ever
--INI--
pcre.backtrack_limit=4000000000
--FILE--
<?php
set_time_limit(1);
preg_match('/^(?:(?=a*+!)a|a)*$/', str_repeat('a', 5000) . '!');
echo "not stopped";
--EXPECTF--
Fatal error: Maximum execution time of 1 second exceeded in %s on line %d
