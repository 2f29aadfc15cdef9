--TEST--
The queries of a hundred coroutines are on the server at once
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
// The lock holds each query back until the server has them all.
$lock = 'overlap_' . getmypid();
$holder = connect();
$holder->query("DO GET_LOCK('$lock', 0)");
$sql = "SELECT GET_LOCK('$lock', 60) + RELEASE_LOCK('$lock') + SLEEP(0.1) AS sum";
$group = new Minphp\TaskGroup();
for ($i = 0; $i < 100; $i++) $group->go(fn () => connect()->query($sql)[0]['sum']);

$running = $holder->prepare('SELECT COUNT(*) AS n FROM information_schema.processlist WHERE info = ?');
Minphp\deadline(50, function () use ($running, $sql) {
    while ($running->execute([$sql])[0]['n'] < 100) Co::sleep(0.01);
});
$holder->close();
show(array_count_values($group->wait()));
--EXPECT--
{"2":100}
