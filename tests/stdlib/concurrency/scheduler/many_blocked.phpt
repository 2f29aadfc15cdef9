--TEST--
Blocked tasks keep no native stack, so there may be more of them than the limit on those
--FILE--
<?php
function take(chan $gate, int &$sum) { $sum += inner($gate); yield; throw new Exception(inner($gate)); }
function inner(chan $gate) { return $gate->pop(); }
function catcher(Generator $steps) { try { yield from $steps; } catch (Exception) { yield; } }
$gate = new chan();
$sum = 0;
$s = new Scheduler();
for ($i = 0; $i < 12000; $i++) $s->new_task(catcher(take($gate, $sum)));
$s->new_task((function () use ($gate) {
    echo $gate->stats()['consumer_num'], "\n";
    for ($i = 0; $i < 24000; $i++) $gate->push(1);
    yield;
})());
$s->run();
echo $sum;
--EXPECT--
12000
12000
