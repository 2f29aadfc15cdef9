--TEST--
Prepared statements keep their values' types, and are closed on the server
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = connect();
$db->query('CREATE TEMPORARY TABLE t (id SERIAL, n BIGINT, f DOUBLE, g FLOAT, bytes LONGBLOB, day DATE, span TIME)');
$insert = $db->prepare('INSERT INTO t (n, f, g, bytes, day, span) VALUES (?, ?, ?, ?, ?, ?)');
show($insert->execute([PHP_INT_MIN, 0.1 + 0.2, 1.1, "'); DROP TABLE t; --", '2020-02-29', '-100:02:03']), $insert->insert_id, $insert->affected_rows);
$name = new class { public function __toString(): string { return 'text'; } };
show($insert->execute([true, -1.7976931348623157e308, null, $name, null, null]), $insert->insert_id, $db->insert_id);
show($db->prepare('SELECT * FROM t WHERE id >= ?')->execute([1]));

$echo = $db->prepare('SELECT CAST(? AS BINARY) AS bytes');
foreach ([0, 1, 511, 512, 513, 70_000] as $size) {
    $bytes = substr(str_repeat("\0\xff'\\x", $size), 0, $size);
    echo $echo->execute([$bytes])[0]['bytes'] === $bytes ? 'same ' : 'changed ';
}
echo "\n";
show($echo->execute([]), $echo->errno, $echo->execute([1, 2]), $echo->execute(['a']), $echo->errno);
try {
    $echo->execute([[1]]);
} catch (TypeError $error) {
    echo $error->getMessage(), "\n";
}
show($db->prepare('SELECT nonsense FROM t'), $db->errno);
show($db->prepare('INSERT INTO t (id) VALUES (?)')->execute([1]), $db->errno);
show($echo->close(), $echo->execute(['a']), $echo->errno);

$closed = fn () => (int) $db->query("SHOW SESSION STATUS LIKE 'Com_stmt_close'")[0]['Value'];
$before = $closed();
for ($i = 0; $i < 50; $i++) $db->prepare('SELECT 1')->execute();
show($closed() - $before);

$db->connect(settings());
show($insert->execute([1, 2, 3, 4, null, null]), $insert->errno, $db->connected);
show(connect()->prepare('SELECT ? AS kept')->execute([5]));
--EXPECT--
true 1 1
true 2 2
[{"id":1,"n":-9223372036854775808,"f":0.30000000000000004,"g":1.1,"bytes":"'); DROP TABLE t; --","day":"2020-02-29","span":"-100:02:03"},{"id":2,"n":1,"f":-1.7976931348623157e+308,"g":null,"bytes":"text","day":null,"span":null}]
same same same same same same 
false 2034 false [{"bytes":"a"}] 0
Swoole\Coroutine\MySQL\Statement::execute(): Argument #1 ($params) must hold only scalars, null and Stringable objects, array given
false 1054
false 1062
true false 2056
50
false 2002 true
[{"kept":5}]
