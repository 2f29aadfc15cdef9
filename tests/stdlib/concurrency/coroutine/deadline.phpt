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
// On a busy machine the outer time can pass first, and the inner catch would take that. It is then tried with more.
for ($seconds = 0.05, $inner_won = false; !$inner_won; $seconds *= 2) {
    $until = hrtime(true) + $seconds * 1e9;
    $outer = attempt($seconds, function () use ($until, &$inner, &$inner_won) {
        $inner = attempt(0.001, fn() => (new chan)->pop());
        if ($inner_won = hrtime(true) < $until) sleep(100);
    });
}
echo "$inner\n$outer\n";
attempt(0.001, fn() => 1);
usleep(5000);
echo "undisturbed\n";
--EXPECT--
in time
late at 7
late at 8
late at 13
late at 14
undisturbed
