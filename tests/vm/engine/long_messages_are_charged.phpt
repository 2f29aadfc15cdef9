--TEST--
A warning that quotes a string nearly as long as the memory limit meets that limit
--INI--
memory_limit=8M
--FILE--
<?php
set_error_handler(function ($level, $message) { echo strlen($message), "\n"; });
$empty = [];
$empty[str_repeat('k', 1 << 20)];
$empty[str_repeat('k', 5 << 20)];
echo "not reached\n";
--EXPECTF--
1048598

Fatal error: Allowed memory size of 8388608 bytes exhausted (tried to allocate %d bytes) in %s on line 5
