--TEST--
A deadline ends waits and busy loops, nests, and leaves nothing behind
--FILE--
<?php
use function Minphp\deadline;
function attempt(float $seconds, callable $body) {
    try { return deadline($seconds, $body); } catch (Swoole\Coroutine\TimeoutException $e) { return "late at {$e->getLine()}"; }
}
echo attempt(100, fn() => 'in time'), "\n";
echo attempt(0.001, fn() => sleep(100)), "\n";
echo attempt(0.001, function () { while (true); }), "\n";
echo attempt(0.2, function () {
    echo attempt(0.001, fn() => (new chan)->pop()), "\n";
    sleep(100);
}), "\n";
attempt(0.001, fn() => 1);
usleep(5000);
echo "undisturbed\n";
--EXPECT--
in time
late at 7
late at 8
late at 10
late at 11
undisturbed
