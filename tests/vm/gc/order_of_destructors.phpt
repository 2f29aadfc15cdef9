--TEST--
The destructors of a collected cycle run in PHP's order, also when numbers are used again
--FILE--
<?php
class Node {
    public $next, $child;
    function __construct(public $name) {}
    function __destruct() { echo $this->name, ' '; }
}
function collect(callable $make) { $make(); gc_collect_cycles(); echo "\n"; }
for ($round = 0; $round < 3; $round++) {
    collect(function () {
        [$a, $b, $c] = [new Node('a'), new Node('b'), new Node('c')];
        [$a->next, $c->next, $b->next] = [$c, $b, $a];
    });
}
collect(function () { $child = new Node('child'); $a = new Node('a'); $a->next = $a; $a->child = $child; });
collect(function () { $a = new Node('a'); $a->next = $a; $a->child = [new Node('x'), new Node('y')]; });
collect(function () {
    [$a, $b, $c] = [new Node('a'), new Node('b'), new Node('c')];
    [$a->next, $c->next, $b->next] = [$c, $b, $a];
    gc_collect_cycles();
    unset($b, $c, $a);
});
collect(function () {
    $owner = new Node('owner');
    $owner->next = (function ($owner) { try { yield; } finally { echo 'finally '; } })($owner);
    $owner->next->current();
});
var_dump(gc_mem_caches() >= 0);
--EXPECT--
a b c 
a b c 
a b c 
child a 
a x y 
b c a 
owner finally 
bool(true)
