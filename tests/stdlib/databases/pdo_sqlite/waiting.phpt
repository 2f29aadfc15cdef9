--TEST--
A locked database parks only the coroutine that waits for it
--FILE--
<?php
require __DIR__ . '/common.inc';
$file = tempnam(sys_get_temp_dir(), 'sqlite');
Co\run(function () use ($file) {
    [$holder, $waiter, $hasty] = [new PDO("sqlite:$file"), new PDO("sqlite:$file"), new PDO("sqlite:$file", options: [PDO::ATTR_TIMEOUT => 0])];
    $waiter->exec('PRAGMA busy_timeout = 30000; CREATE TABLE turns (who)');
    $holder->exec("BEGIN EXCLUSIVE; INSERT INTO turns VALUES ('holder')");
    go(function () use ($waiter) {
        $waiter->exec("INSERT INTO turns VALUES ('waiter')");
        show($waiter->query('SELECT who FROM turns')->fetchAll(PDO::FETCH_COLUMN));
    });
    attempt(fn () => $waiter->exec('SELECT 1'), fn () => $hasty->exec('DELETE FROM turns'), $holder->commit(...));
});
unlink($file);
--EXPECT--
Error: The PDO connection is in use by another coroutine
PDOException: SQLSTATE[HY000]: General error: 5 database is locked
true
["holder","waiter"]
