--TEST--
The literals of a source that declares no name meet the memory limit while they are compiled
--INI--
memory_limit=4M
--FILE--
<?php
eval('return [' . str_repeat('[1, 2, 3, 4, 5, 6, 7, 8],', 40000) . '];');
echo "not reached\n";
--EXPECTF--
Fatal error: Allowed memory size of 4194304 bytes exhausted %s
