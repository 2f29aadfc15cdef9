--TEST--
Queries give rows, counts and errors
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = connect();
show($db->connected, $db->sock > 2, isset($db->serverInfo['password']), $db->serverInfo['user']);
show($db->query('CREATE TEMPORARY TABLE t (id SERIAL, name VARCHAR(20), price DECIMAL(6,2), weight FLOAT, at DATETIME(3))'));
show($db->query("INSERT INTO t (name, price, weight, at) VALUES ('é😀', 1.50, 1.1, '2020-01-02 03:04:05.678'), (NULL, 0, 0, NULL)"),
    $db->affected_rows, $db->insert_id);
show($db->query('SELECT * FROM t'));
show($db->query('SELECT * FROM t WHERE id > 5'), $db->query('SELECT 1, 2 AS a, 3 AS a'));
show($db->query('SELECT * FROM missing'), $db->errno, $db->error, $db->connected);
show($db->query('SELECT 1; DROP TABLE t'), $db->errno, $db->query(''), $db->errno);
show($db->query("INSERT INTO t (id) VALUES (18446744073709551000)"), $db->insert_id, $db->errno, $db->error);
// The error comes after the first rows.
show($db->query('SELECT seq, IF(seq = 3, (SELECT 1 UNION SELECT seq), 0) FROM seq_1_to_5'), $db->errno, $db->query('SELECT 7 AS n'));

show(connect(['strict_type' => true])->query('SELECT 1 AS i, 1.5e0 AS f, 1.50 AS d, 18446744073709551615 AS u, "1" AS s, NULL AS n'));
$socket = $db->query('SELECT @@socket AS path')[0]['path'];
show(connect(['host' => "unix:$socket"])->query('SELECT 1 AS local'), connect(['host' => 'localhost'])->connected);
show($db->close(), $db->connected, $db->sock, $db->query('SELECT 1'), $db->errno);
show($db->connect(settings(['password' => 'wrong'])), $db->connect_errno, $db->connect(settings()), $db->connect_error);
--EXPECT--
true true false "root"
true
true 2 1
[{"id":"1","name":"é😀","price":"1.50","weight":"1.1","at":"2020-01-02 03:04:05.678"},{"id":"2","name":null,"price":"0.00","weight":"0","at":null}]
[] [{"1":"1","a":"3"}]
false 1146 "SQLSTATE[42S02] [1146] Table 'test.missing' doesn't exist" true
false 1064 false 1065
true "18446744073709551000" 0 ""
false 1242 [{"n":"7"}]
[{"i":1,"f":1.5,"d":"1.50","u":"18446744073709551615","s":"1","n":null}]
[{"local":"1"}] true
true false -1 false 2002
false 1045 true ""
