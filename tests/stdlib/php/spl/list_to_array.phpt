--TEST--
A list's array is in the order of its offsets from the bottom
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$stack = new SplStack;
$stack[] = 'bottom';
$stack[] = 'top';
show($stack->toArray(), new SplDoublyLinkedList()->toArray());
--EXPECT--
[["bottom","top"],[]]
