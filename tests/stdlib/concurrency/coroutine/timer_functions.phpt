--TEST--
Timers and deferred calls, by their functions and by their classes
--FILE--
<?php
use Swoole\{Event, Timer};
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$never = swoole_timer_after(3_600_000, fn() => print "never\n");
$other = Timer::tick(3_600_000, fn() => print "never\n");
show(swoole_timer_exists($never), Timer::exists($other), Timer::exists(99), swoole_timer_info($other)['interval'], swoole_timer_info(99));
show(iterator_to_array(swoole_timer_list()), iterator_to_array(Timer::list()), swoole_timer_stats()['num'], Timer::stats()['num']);
show(swoole_timer_clear($never), swoole_timer_clear($never), swoole_timer_exists($never), Timer::clearAll(), Timer::exists($other));

$ticks = 0;
swoole_timer_after(3_600_000, fn() => print "never\n");
swoole_timer_tick(1, function (int $id, string $given) use (&$ticks) { if (++$ticks === 3) show($id, $given, swoole_timer_clear_all()); }, 'given');
show(swoole_event_wait(), $ticks);
show(swoole_event_defer(fn() => print "first\n"), Event::defer(fn() => print "second\n"));
swoole_event_wait();
swoole_timer_after(1, show(...), 'after', 2);
--EXPECT--
[true,true,false,3600000,null]
[[1,2],[1,2],2,2]
[true,false,false,true,false]
[4,"given",true]
[null,3]
[true,true]
first
second
["after",2]
