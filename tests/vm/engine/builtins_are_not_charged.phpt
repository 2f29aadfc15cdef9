--TEST--
The first use of a built-in does not look like a leak
--FILE--
<?php
$digit = 7;
$before = memory_get_usage();
json_decode(json_encode([str_pad("$digit", 9), constant('M_PI'), constant('SORT_STRING')]));
new SplObjectStorage()->count();
$after = memory_get_usage();
var_dump($after - $before);
--EXPECT--
int(0)
