--TEST--
Equal priorities come out in PHP's order
--FILE--
<?php
$queue = new SplPriorityQueue;
foreach (range('a', 'p') as $index => $letter) $queue->insert($letter, $index % 3);
foreach ($queue as $letter) echo $letter;
echo ' ', count($queue), "\n";
$heap = new SplMinHeap;
foreach ([[2, 'b'], [1, 'z'], [2, 'a'], [0.5, 'q']] as $pair) $heap->insert($pair);
while (!$heap->isEmpty()) echo $heap->extract()[1];
--EXPECT--
cifloehknbgpamdj 0
qzab
