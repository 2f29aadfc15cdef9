--TEST--
What the engine keeps of constants counts against the memory limit
--INI--
memory_limit=4M
--FILE--
<?php
for ($i = 0; ; $i++) define("C$i", 1);
--EXPECTF--
Fatal error: Allowed memory size of 4194304 bytes exhausted %s
