--TEST--
A long XPath query meets the time limit
--FILE--
<?php
$xml = simplexml_load_string('<r>' . str_repeat('<a/>', 3000) . '</r>');
set_time_limit(1);
$xml->xpath('//a[count(//a[count(//a) > 1]) > 1]');
--EXPECTF--
Fatal error: Maximum execution time of 1 second exceeded in %s on line %d
