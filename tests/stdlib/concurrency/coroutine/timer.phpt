--TEST--
A timer that is cleared never rings, even if it was already due
--FILE--
<?php
use Swoole\Timer;
Timer::after(1, function () use (&$second) { var_dump(Timer::clear($second)); });
$second = Timer::after(1, fn() => print "never\n");
for ($until = hrtime(true) + 3e6; hrtime(true) < $until;);
Swoole\Event::wait();
Timer::tick(1, function ($id, $word) {
    echo "$word ", $count = Timer::info($id)['exec_count'], "\n";
    if ($count === 3) Timer::clear($id);
}, 'tick');
--EXPECT--
bool(true)
tick 1
tick 2
tick 3
