--TEST--
SQL calls a script's functions, aggregates, collations and authorizer; blobs are streams
--FILE--
<?php
require __DIR__ . '/common.inc';
$db = new Pdo\Sqlite('sqlite::memory:');
$db->exec("CREATE TABLE files (name TEXT, body BLOB); INSERT INTO files VALUES ('a10', x'616263'), ('a9', NULL)");
$column = fn (string $sql) => fn () => $db->query($sql)->fetchAll(PDO::FETCH_COLUMN);
$db->createFunction('types', fn (...$values) => implode(' ', array_map(get_debug_type(...), $values)));
$db->createFunction('pick', fn ($index) => [1, 1.5, null, true, false][$index], 1, Pdo\Sqlite::DETERMINISTIC);
$db->createFunction('fails', fn () => throw new LogicException('from SQL'));
$db->createFunction('nested', fn () => $db->query('SELECT count(*) FROM files')->fetchColumn());
$db->createAggregate('trail', fn ($so_far, $row, $name) => "$so_far$row:$name ", fn ($so_far, $rows) => "$so_far($rows)");
$db->createCollation('natural_order', strnatcmp(...));
$db->createCollation('broken', fn () => 'less');
attempt($column("SELECT types(1, 1.5, NULL, 'a', x'00')"), fn () => $db->query('SELECT pick(0), pick(1), pick(2), pick(3), pick(4)')->fetch(PDO::FETCH_NUM),
    $column('SELECT pick()'), $column('SELECT fails()'), $column('SELECT nested() FROM files'), $column('SELECT trail(name) FROM files'),
    $column('SELECT trail(name) FROM files WHERE 0'), $column('SELECT name FROM files ORDER BY name COLLATE natural_order'),
    $column('SELECT name FROM files ORDER BY name COLLATE broken'), fn () => $db->loadExtension('missing'), fn () => $db->loadExtension(''));

$db->setAuthorizer(fn ($action, $table, $column) => $column === 'body' ? Pdo\Sqlite::DENY : Pdo\Sqlite::OK);
attempt($column('SELECT name FROM files'), $column('SELECT body FROM files'), fn () => $db->setAuthorizer(fn () => 9),
    $column('SELECT 1'), fn () => $db->setAuthorizer(null));

$blob = $db->openBlob('files', 'body', 1, flags: Pdo\Sqlite::OPEN_READWRITE);
show(fwrite($blob, 'X'), fread($blob, 9), fwrite($blob, 'more'), rewind($blob), stream_get_contents($blob), fstat($blob)['size'], fclose($blob));
show($db->openBlob('files', 'body', 7));

$rows = $db->query('SELECT body, 1.5 FROM files');
show($rows->getColumnMeta(0), $rows->getColumnMeta(1), $rows->getAttribute(Pdo\Sqlite::ATTR_READONLY_STATEMENT), $rows->getAttribute(Pdo\Sqlite::ATTR_BUSY_STATEMENT));
$rows = $db->prepare('SELECT name FROM files');
show($rows->setAttribute(Pdo\Sqlite::ATTR_EXPLAIN_STATEMENT, Pdo\Sqlite::EXPLAIN_MODE_EXPLAIN_QUERY_PLAN), $rows->execute(), $rows->fetch()['detail']);
show($db->query('PRAGMA busy_timeout = 250')->fetchColumn(), $db->query('PRAGMA busy_timeout')->fetchColumn());

$plain = new PDO('sqlite::memory:');
show(method_exists($plain, 'sqliteCreateFunction'), method_exists('PDO', 'sqliteCreateFunction'), $plain->sqliteCreateFunction('up', 'strtoupper'),
    $plain->sqliteCreateAggregate('none', 'max', 'max'), $plain->sqliteCreateCollation('same', 'strcmp'), $plain->query("SELECT up('a')")->fetchColumn());
--EXPECT--
["int float null string string"]
[1,1.5,null,"1",""]
PDOException: SQLSTATE[HY000]: General error: 1 wrong number of arguments to function pick()
LogicException: from SQL
[2,2]
["1:a10 2:a9 (3)"]
["(1)"]
["a9","a10"]
TypeError: PDO::query(): Return value of the collation callback must be of type int, string returned
PDOException: Unable to load extension "missing"
ValueError: Pdo\Sqlite::loadExtension(): Argument #1 ($name) must not be empty
["a10","a9"]
PDOException: SQLSTATE[HY000]: General error: 23 access to files.body is prohibited
null
ValueError: PDO::query(): Return value of the authorizer callback must be one of Pdo\Sqlite::OK, Pdo\Sqlite::DENY, or Pdo\Sqlite::IGNORE
null
[2] fwrite(): It is not possible to increase the size of a BLOB
1 "bc" false true "Xbc" 3 true
[2] Unable to open blob: no such rowid: 7
false
{"native_type":"string","pdo_type":2,"sqlite:decl_type":"BLOB","table":"files","flags":["blob"],"name":"body","len":-1,"precision":0} {"native_type":"double","pdo_type":2,"flags":[],"name":"1.5","len":-1,"precision":0} true true
true true "SCAN files"
250 250
[8192] Method PDO::sqliteCreateFunction() is deprecated since 8.5, use Pdo\Sqlite::createFunction() instead
[8192] Method PDO::sqliteCreateAggregate() is deprecated since 8.5, use Pdo\Sqlite::createAggregate() instead
[8192] Method PDO::sqliteCreateCollation() is deprecated since 8.5, use Pdo\Sqlite::createCollation() instead
true false true true true "A"
