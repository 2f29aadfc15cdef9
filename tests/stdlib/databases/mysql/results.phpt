--TEST--
Fetch mode, deferred commands and the results of procedures
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = connect(['fetch_mode' => true]);
show($db->query('SELECT seq FROM seq_1_to_3'), $db->fetch(), $db->query('SELECT 1'), $db->errno, $db->fetchAll(), $db->fetch());
$statement = $db->prepare('SELECT seq FROM seq_1_to_3 WHERE seq > ?');
$other = $db->prepare('SELECT 1');
show($statement->execute([1]), $other->fetch(), $statement->fetch(), $statement->fetch(), $statement->fetch());
show($statement->execute([2]), $statement->fetchAll());
$statement->execute([0]);
$db->close();
show($statement->fetch(), $statement->errno);

$db = connect();
$name = 'two_results_' . getmypid();
$db->query("CREATE PROCEDURE $name(n INT) BEGIN SELECT n AS a; SELECT n + 1 AS b, 'x' AS c; END");
show($db->query("CALL $name(1)"), $db->nextResult(), $db->nextResult(), $db->nextResult());
$call = $db->prepare("CALL $name(?)");
foreach ([5, 7] as $n) show($call->execute([$n]), $call->nextResult(), $call->nextResult(), $call->nextResult());
show($db->query("DROP PROCEDURE $name"));

$db->setDefer();
show($db->getDefer(), $db->query('SELECT 1 AS n'), $db->query('SELECT 2'), $db->recv(), $db->recv());
show($db->query('nonsense'), $db->recv(), $db->errno);
show($db->prepare('SELECT ? AS n'));
$statement = $db->recv();
show($statement->execute([3]), $statement->recv());
$db->query('SELECT SLEEP(1)');
show($db->close());
--EXPECT--
true {"seq":"1"} false 115 [{"seq":"2"},{"seq":"3"}] null
true null {"seq":2} {"seq":3} null
true [{"seq":3}]
false 2002
[{"a":"1"}] [{"b":"2","c":"x"}] true null
[{"a":5}] [{"b":6,"c":"x"}] true null
[{"a":7}] [{"b":8,"c":"x"}] true null
true
true true false [{"n":"1"}] false
true false 1064
true
true [{"n":3}]
true
