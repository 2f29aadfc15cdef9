--TEST--
A tick function runs after each statement until it is unregistered
--FILE--
<?php
$count = 0;
function tick($step) { $GLOBALS['count'] += $step; }
register_tick_function('tick', 10);
declare(ticks=1) { $a = 1; $b = 2; }
$seen = $count;
unregister_tick_function('tick');
declare(ticks=1) { $a = 3; }
var_dump($seen >= 20, $seen === $count);
--EXPECT--
bool(true)
bool(true)
