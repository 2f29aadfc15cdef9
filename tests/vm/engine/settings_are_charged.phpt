--TEST--
The values of settings count against the memory limit
--INI--
memory_limit=8M
--FILE--
<?php
$text = str_repeat('x', 3 << 20);
foreach (['include_path', 'arg_separator.output', 'unserialize_callback_func', 'user_agent'] as $name) ini_set($name, $text);
for ($i = 0; $i < 100000; $i++);
echo "not reached\n";
--EXPECTF--

Fatal error: Allowed memory size of 8388608 bytes exhausted %s
