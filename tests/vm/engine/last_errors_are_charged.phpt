--TEST--
Each coroutine's last error counts against the memory limit
--INI--
memory_limit=8M
--FILE--
<?php
$text = str_repeat('x', 1 << 20);
for ($i = 0; $i < 100; $i++) go(function () use ($text) { @trigger_error($text); Co::yield(); });
echo "not reached\n";
--EXPECTF--

Fatal error: Allowed memory size of 8388608 bytes exhausted %s
