--TEST--
A record that is decoded once leaves no memory in use
--FILE--
<?php
$before = memory_get_usage();
unserialize('a:2:{s:5:"width";i:3;s:6:"height";i:4;}');
var_dump(memory_get_usage() - $before);
?>
--EXPECT--
int(0)
