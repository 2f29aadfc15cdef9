--TEST--
foreach over an iterator takes an object id, as on PHP
--FILE--
<?php
function one() { yield 1; }
foreach (new ArrayIterator([1]) as $_) echo spl_object_id(new stdClass), "\n";
foreach (one() as $_) echo spl_object_id(new stdClass), "\n";
foreach ([1] as $_) echo spl_object_id(new stdClass), "\n";
--EXPECT--
3
3
1
