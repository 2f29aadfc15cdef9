--TEST--
Cycles through properties, arrays, closures and generators are collected
--FILE--
<?php
class Node { static $freed = 0; public $next; function __destruct() { self::$freed++; } function walk() { yield $this; } function closure() { return fn() => $this; } }
function litter() {
    for ($i = 0; $i < 400; $i++) {
        $node = new Node;
        $node->next = match ($i % 4) { 0 => $node, 1 => [[$node]], 2 => $node->closure(), 3 => $node->walk() };
    }
}
litter();
gc_collect_cycles();
echo Node::$freed, "\n";
--EXPECT--
400
