--TEST--
Constants that double each other meet the memory limit while they are compiled
--INI--
memory_limit=4M
--FILE--
<?php
for ($i = 1, $members = 'const C0 = "ab";'; $i <= 28; $i++) $members .= sprintf('const C%d = self::C%2$d . self::C%2$d;', $i, $i - 1);
eval("class Doubling { $members }");
--EXPECTF--
Fatal error: Allowed memory size of 4194304 bytes exhausted %s
