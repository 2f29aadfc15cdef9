--TEST--
A WeakMap's values keep one another alive, in any order
--FILE--
<?php
foreach ([range(0, 48), range(48, 0)] as $order) {
    $map = new WeakMap();
    $nodes = array_map(fn() => new stdClass(), range(0, 49));
    foreach ($nodes as $node) $node->self = $node;
    foreach ($order as $i) $map[$nodes[$i]] = $nodes[$i + 1];
    $middle = $nodes[20];
    unset($nodes, $node);
    gc_collect_cycles();
    echo count($map), ' ';
    unset($middle);
    gc_collect_cycles();
    echo count($map), "\n";
}
--EXPECT--
29 0
29 0
