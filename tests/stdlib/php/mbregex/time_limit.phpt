--TEST--
The time limit ends a search that has no limit of its own
--FILE--
<?php
set_time_limit(1);
ini_set('mbstring.regex_retry_limit', '0');
var_dump(mb_ereg('(a|a)*\d', str_repeat('a', 60) . 'x1'));
--EXPECTF--
Fatal error: Maximum execution time of 1 second exceeded in %s
