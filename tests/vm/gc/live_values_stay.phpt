--TEST--
What a suspended generator or fiber holds is not collected
--FILE--
<?php
function cycle() { $node = new stdClass; $node->self = $node; $node->name = 'alive'; return $node; }
$generator = (function () { echo [cycle(), yield][0]->self->name, "\n"; })();
$generator->current();
$fiber = new Fiber(function () { echo [cycle(), Fiber::suspend()][0]->self->name, "\n"; });
$fiber->start();
gc_collect_cycles();
$generator->next();
$fiber->resume();
--EXPECT--
alive
alive
