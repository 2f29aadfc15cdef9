--TEST--
Transactions commit and roll back
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = connect();
$db->query('CREATE TEMPORARY TABLE t (n INT) ENGINE=InnoDB');
show($db->begin(), $db->query('INSERT INTO t VALUES (1)'), $db->rollback());
show($db->begin(), $db->query('INSERT INTO t VALUES (2)'), $db->commit());
show($db->query('SELECT n FROM t'));
--EXPECT--
true true true
true true true
[{"n":"2"}]
