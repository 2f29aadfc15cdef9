--TEST--
A destructor that suspends does not hold up the collection
--FILE--
<?php
class Knot {
    static $count = 0;
    public $self;
    function __construct() { $this->self = $this; }
    function __destruct() {
        if (self::$count++ > 0) return;
        $GLOBALS['parked'] = Fiber::getCurrent();
        echo Fiber::suspend();
    }
}
$fiber = new Fiber(function () { new Knot; new Knot; gc_collect_cycles(); echo Knot::$count, "\n"; });
$fiber->start();
new Knot;
gc_collect_cycles();
var_dump($fiber->isTerminated(), Knot::$count);
$parked->resume('resumed');
--EXPECT--
2
bool(true)
int(3)
resumed
