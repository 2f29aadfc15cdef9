--TEST--
SQLite opens only files that the script may, and a callback cannot pull its statement away
--FILE--
<?php
require __DIR__ . '/common.inc';
$top = sys_get_temp_dir() . '/' . uniqid('sqlite');
mkdir("$top/inside", recursive: true);
chdir("$top/inside");
$db = new Pdo\Sqlite('sqlite:own.db');
$db->exec('CREATE TABLE numbers (n); INSERT INTO numbers VALUES (1), (2)');
$run = fn (string $sql) => fn () => $db->exec($sql) !== false;
attempt(fn () => file_exists('own.db'), $run('PRAGMA soft_heap_limit = 1'), $run("PRAGMA temp_store_directory = '.'"));

$db->createFunction('again', function () use (&$statement) { return $statement->closeCursor(); });
$statement = $db->prepare('SELECT again() FROM numbers');
attempt($statement->execute(...));
$db->setAuthorizer(fn () => $db->exec('DROP TABLE numbers'));
attempt($run('SELECT * FROM numbers'), fn () => $db->setAuthorizer(null));

register_shutdown_function(fn () => exec('rm -r ' . escapeshellarg($top)));
ini_set('open_basedir', "$top/inside");
attempt($run("ATTACH 'second.db' AS second"), $run("VACUUM INTO 'copy.db'"), $run("ATTACH '../outside.db' AS a"), $run("ATTACH '..' || '/outside.db' AS a"),
    $run("ATTACH 'file:../outside.db?vfs=unix' AS a"), $run("VACUUM INTO '../outside.db'"), fn () => new PDO('sqlite:../outside.db'),
    fn () => $db->loadExtension('own.db'));
--EXPECT--
true
PDOException: SQLSTATE[HY000]: General error: 23 not authorized
PDOException: SQLSTATE[HY000]: General error: 23 not authorized
Error: A PDOStatement cannot be used by a callback of its own
Error: The PDO connection cannot be used by this callback
null
true
true
PDOException: SQLSTATE[HY000]: General error: 23 not authorized
PDOException: SQLSTATE[HY000]: General error: 23 not authorized
PDOException: SQLSTATE[HY000]: General error: 23 not authorized
PDOException: SQLSTATE[HY000]: General error: 23 authorization denied
PDOException: open_basedir prohibits opening ../outside.db
PDOException: Unable to load extension "own.db"
