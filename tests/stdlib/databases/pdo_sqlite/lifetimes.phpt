--TEST--
Callbacks, fibers and an exit cannot leave a connection or a statement unsound
--FILE--
<?php
require __DIR__ . '/common.inc';
$db = new Pdo\Sqlite('sqlite::memory:');
$db->exec('CREATE TABLE numbers (n); INSERT INTO numbers VALUES (1), (2)');
$db->createAggregate('pausing', fn () => [Fiber::suspend(), new stdClass()], fn () => 1);
$fiber = new Fiber(fn () => $db->query('SELECT pausing(n) FROM numbers'));
$fiber->start();
$fiber->resume();
attempt(fn () => $db->exec('SELECT 1'));
$fiber = null;

$other = $db->query('SELECT n FROM numbers');
$db->createFunction('meddle', function () use ($db, &$other) {
    $other = null;
    attempt(fn () => $db->createFunction('meddle', 'time'), fn () => $db->__construct('sqlite::memory:'));
});
$db->exec('SELECT meddle()');

$db->createFunction('deeper', fn () => $db->query('SELECT deeper()')->fetchColumn());
try {
    $db->query('SELECT deeper()');
} catch (Error) {
    echo "too deep\n";
}

$rows = $db->prepare('SELECT ?, n FROM numbers');
$rows->bindParam(1, $cycle, PDO::PARAM_LOB);
$cycle = $rows;
attempt($rows->execute(...));
$rows->execute([1]);
$rows->bindColumn(2, $row);
$row = $rows->fetch(PDO::FETCH_LAZY);
$watch = WeakReference::create($rows);
unset($rows, $row, $cycle);
gc_collect_cycles();
show($watch->get());

$db->createCollation('leaving', fn () => exit('left'));
$db->query('SELECT CAST(n AS TEXT) FROM numbers ORDER BY 1 COLLATE leaving');
--EXPECT--
Error: The PDO connection is in use by another coroutine
false
Error: The PDO connection is in use
too deep
Error: Object of class PDOStatement could not be converted to string
null
left
