--TEST--
Waits park only their coroutine, and a huge result meets the memory limit
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
require __DIR__ . '/waiting.inc';
check_waiting("SELECT GET_LOCK('pdo', 60)", "SELECT RELEASE_LOCK('pdo')", 'SELECT SLEEP(5)');
check_persistence('SELECT CONNECTION_ID()');
ini_set('memory_limit', '8M');
connect()->query("SELECT REPEAT('x', 999) FROM seq_1_to_100000000");
--EXPECTF--
Error: The PDO connection is in use by another coroutine
1111111111
PDOException: SQLSTATE[HY000]: General error: 2006 MySQL server has gone away
PDOException: SQLSTATE[HY000]: General error: 2006 MySQL server has gone away
true
false
false false

Fatal error: Allowed memory size of 8388608 bytes exhausted (tried to allocate %d bytes) in %s on line %d
