--TEST--
A query parks only its coroutine, and ends at a time-out, a cancellation or close()
--NEEDS--
MINPHP_TEST_MYSQL_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
// Neither query could end if the other held up the engine.
$lock = 'lock_' . getmypid();
$holder = connect();
$holder->query("DO GET_LOCK('$lock', 0)");
$waiter = connect();
$id = go(fn () => show($waiter->query("SELECT GET_LOCK('$lock', 60) AS got")));
try {
    $waiter->query('SELECT 1');
} catch (Error $error) {
    echo $error->getMessage(), "\n";
}
$holder->query("DO RELEASE_LOCK('$lock')");
Co::join([$id]);

$stuck = "SELECT GET_LOCK('$lock', 60)";
$db = connect();
show($db->query($stuck, 0.02), $db->errno, $db->error, $db->connected);

$db = connect();
Co::cancel(go(fn () => show($db->query($stuck), $db->error, $db->connected)));

$db = connect();
$id = go(fn () => show($db->query($stuck), $db->errno));
$db->close();
Co::join([$id]);

$db = connect();
try {
    Minphp\deadline(0.02, fn () => $db->query($stuck));
} catch (Swoole\Coroutine\TimeoutException) {
    show('deadline', $db->connected);
}

$db = connect();
go(fn () => $db->query($stuck));
exit("left waiting\n");
--EXPECT--
The MySQL connection is in use by another coroutine
[{"got":"1"}]
false 2006 "SQLSTATE[HY000] [2006] MySQL server has gone away due to Connection timed out" false
false "SQLSTATE[HY000] [2006] MySQL server has gone away due to Operation canceled" false
false 2006
"deadline" false
left waiting
