--TEST--
An exception whose message is too long to copy meets the memory limit before it is made into text
--INI--
memory_limit=8M
--FILE--
<?php
var_dump(str_starts_with(new Exception(str_repeat('k', 1 << 20)), 'Exception: kkk'));
$text = (string) new Exception(str_repeat('k', 3 << 20));
--EXPECTF--
bool(true)

Fatal error: Allowed memory size of 8388608 bytes exhausted (tried to allocate 6291456 bytes) in %s on line 3
