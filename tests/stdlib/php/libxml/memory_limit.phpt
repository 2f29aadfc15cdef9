--TEST--
Entities that multiply meet the memory limit
--INI--
memory_limit=8M
--FILE--
<?php
$declarations = '<!ENTITY e0 "<leaf/>">';
for ($level = 1; $level < 12; $level++) $declarations .= "<!ENTITY e$level '" . str_repeat('&e' . ($level - 1) . ';', 10) . "'>";
simplexml_load_string("<!DOCTYPE r [$declarations]><r>&e11;</r>", options: LIBXML_NOENT | LIBXML_PARSEHUGE);
--EXPECTF--
Fatal error: Allowed memory size of 8388608 bytes exhausted (tried to allocate %d bytes) in %s on line %d
