--TEST--
COPY, large objects, notifications and notices
--NEEDS--
MINPHP_TEST_PGSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$db = connect();
$db->exec('CREATE TEMP TABLE pairs (id int, name text)');
$file = tempnam(sys_get_temp_dir(), 'copy');
attempt(fn () => $db->copyFromArray('pairs', ["1\tone", "2\t\\N\n"]), fn () => $db->copyToFile('pairs', $file, ',', 'none'), fn () => file_get_contents($file),
    fn () => $db->copyFromFile('pairs', $file, ',', 'none'), fn () => $db->copyToArray('pairs', fields: 'name'),
    fn () => $db->copyFromArray('pairs', ['x']), fn () => $db->copyToArray('missing'), fn () => $db->pgsqlCopyFromArray('pairs', new ArrayIterator(["3\tthree"])));
unlink($file);

$db->beginTransaction();
$stream = $db->lobOpen($oid = $db->lobCreate(), 'w');
show(fwrite($stream, 'large object'), fseek($stream, 6), fread($stream, 3), fclose($stream));
$found = $db->query("SELECT $oid::oid");
$found->bindColumn(1, $stream, PDO::PARAM_LOB);
show($found->fetch(PDO::FETCH_BOUND), stream_get_contents($stream), fclose($stream), $db->lobUnlink($oid), $db->rollBack());

$db->exec('LISTEN news');
show($db->getNotify());
connect()->exec("NOTIFY news, 'today'");
show(array_diff_key($db->getNotify(PDO::FETCH_ASSOC, 5000), ['pid' => 0]), $db->getNotify(PDO::FETCH_NUM, 1));
$db->setNoticeCallback(show(...));
$db->exec("DO $$ BEGIN RAISE NOTICE 'hello'; END $$");
--EXPECT--
true
true
"1,one\n2,none\n"
true
["one\n","\\N\n","one\n","\\N\n"]
PDOException: SQLSTATE[22P02]: Invalid text representation: 7 ERROR:  invalid input syntax for type integer: "x"
CONTEXT:  COPY pairs, line 1, column id: "x"
PDOException: SQLSTATE[42P01]: Undefined table: 7 ERROR:  relation "missing" does not exist
[8192] Method PDO::pgsqlCopyFromArray() is deprecated since 8.5, use Pdo\Pgsql::copyFromArray() instead
true
12 0 "obj" true
true "large object" true true true
false
{"message":"news","payload":"today"} false
"NOTICE:  hello\n"
