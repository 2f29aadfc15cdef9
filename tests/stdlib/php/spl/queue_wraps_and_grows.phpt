--TEST--
A queue keeps its order while its buffer wraps around and grows
--FILE--
<?php
$queue = new SplQueue;
for ($i = 0; $i < 40; $i++) {
    $queue[] = $i;
    if ($i % 3 == 0) $queue->dequeue();
    if ($i % 7 == 0) $queue->unshift(-$i);
}
echo implode(' ', iterator_to_array($queue)), "\n", $queue[3], ' ', $queue->top(), ' ', count($queue), "\n";
--EXPECT--
8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39
11 39 32
