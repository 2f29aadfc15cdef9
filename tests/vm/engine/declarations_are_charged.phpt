--TEST--
Declared classes count against the memory limit
--INI--
memory_limit=2M
--FILE--
<?php
for ($i = 0; $i < 3000; $i++) eval("class Rule$i { public \$weight = 1; function applies(\$row) { return \$row[0] > $i; } }");
echo "not stopped\n";
--EXPECTF--
Fatal error: Allowed memory size of 2097152 bytes exhausted %s
