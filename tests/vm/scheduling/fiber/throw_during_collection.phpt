--TEST--
One destructor's exception survives the suspension of the next (better than PHP, which loses it)
--FILE--
<?php
class Knot {
    static $count = 0;
    public $self;
    function __construct() { $this->self = $this; }
    function __destruct() { self::$count++ === 0 ? throw new Exception('first') : Fiber::suspend(); }
}
(new Fiber(function () { new Knot; new Knot; try { gc_collect_cycles(); } catch (Exception $e) { echo $e->getMessage(); } }))->start();
--EXPECT--
first
