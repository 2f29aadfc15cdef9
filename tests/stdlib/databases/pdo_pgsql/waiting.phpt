--TEST--
Waits park only their coroutine, and a huge result meets the memory limit
--NEEDS--
MINPHP_TEST_PGSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
require __DIR__ . '/waiting.inc';
check_waiting('SELECT pg_advisory_lock(1)', 'SELECT pg_advisory_unlock(1)', 'SELECT pg_sleep(5)');
check_persistence('SELECT pg_backend_pid()');
ini_set('memory_limit', '8M');
connect()->query("SELECT repeat('x', 999), generate_series(1, 100000000)");
--EXPECTF--
Error: The PDO connection is in use by another coroutine
1111111111
PDOException: SQLSTATE[HY000]: General error: 7 the wait was cancelled
PDOException: SQLSTATE[HY000]: General error: 7 no connection to the server
true
false
false false

Fatal error: Allowed memory size of 8388608 bytes exhausted (tried to allocate %d bytes) in %s on line %d
