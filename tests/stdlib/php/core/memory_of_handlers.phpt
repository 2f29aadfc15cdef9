--TEST--
What the engine keeps of handlers counts against the memory limit
--INI--
memory_limit=4M
--FILE--
<?php
while (true) set_error_handler("strlen");
--EXPECTF--
Fatal error: Allowed memory size of 4194304 bytes exhausted %s
