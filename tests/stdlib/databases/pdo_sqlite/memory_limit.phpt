--TEST--
A database in memory meets the memory limit
--FILE--
<?php
ini_set('memory_limit', '8M');
(new PDO('sqlite::memory:'))->exec('CREATE TABLE big AS WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT zeroblob(999) FROM n');
--EXPECTF--

Fatal error: Allowed memory size of 8388608 bytes exhausted (tried to allocate %d bytes) in %s on line %d
