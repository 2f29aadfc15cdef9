--TEST--
A task group gives results in order, and cancels the rest when a child fails
--FILE--
<?php
$group = new Minphp\TaskGroup();
foreach ([3, 1, 2] as $n) $group->go(function ($n) { usleep(1000 * $n); return $n; }, $n);
echo implode(' ', $group->wait()), "\n";

$slow = function () { try { sleep(100); } finally { usleep(1000); echo "cleaned\n"; } };
$group->go($slow);
$group->go(function () { usleep(1000); throw new Exception('failed'); });
try { $group->wait(); } catch (Exception $e) { echo $e->getMessage(), "\n"; }

$group->go($slow);
try { Minphp\deadline(0.001, $group->wait(...)); } catch (Swoole\Coroutine\TimeoutException) { echo "timed out\n"; }

try {
    (function () { (new Minphp\TaskGroup())->go(fn() => throw new Exception('never awaited')); })();
} catch (Exception $e) {
    echo $e->getMessage(), "\n";
}
--EXPECT--
3 1 2
cleaned
failed
cleaned
timed out
never awaited
