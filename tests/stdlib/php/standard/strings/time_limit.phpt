--TEST--
A loop of passes over a long text ends at the time limit
--FILE--
<?php
set_time_limit(1);
$text = str_repeat('a', 50_000_000);
while (strpos($text, 'b') === false);
--EXPECTF--
Fatal error: Maximum execution time of 1 second exceeded in %s on line %d
