--TEST--
a time limit ends a match whose alternatives PCRE2 does not count as steps
--FILE--
<?php
set_time_limit(1);
// Where there is no JIT, the interpreter counts them, so it gets enough steps to meet the time limit too.
ini_set('pcre.backtrack_limit', '4000000000');
preg_match('/^' . str_repeat('(a|a)', 50) . '\d/', str_repeat('a', 60));
echo "not stopped";
--EXPECTF--
Fatal error: Maximum execution time of 1 second exceeded in %s on line %d
