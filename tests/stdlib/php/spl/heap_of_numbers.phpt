--TEST--
Heaps order ints, floats and a mixture of them alike
--FILE--
<?php
foreach ([[3, -7, PHP_INT_MIN, 0, PHP_INT_MAX, 3], [0.5, -0.0, -2.5, INF, 0.0, -1e-300], [2, 1.5, '7', -1, 2.0, 4]] as $values) {
    [$heap, $queue] = [new SplMinHeap(), new SplPriorityQueue()];
    foreach ($values as $index => $value) {
        $heap->insert($value);
        $queue->insert($index, $value);
    }
    echo implode(' ', iterator_to_array($heap, false)), ' | ', implode(' ', iterator_to_array($queue, false)), "\n";
}
--EXPECT--
-9223372036854775808 -7 0 3 3 9223372036854775807 | 4 0 5 3 1 2
-2.5 -1.0E-300 0 -0 0.5 INF | 3 0 4 1 5 2
-1 1.5 2 2 4 7 | 2 5 4 0 1 3
