--TEST--
An object that a destructor makes at shutdown is destroyed too
--FILE--
<?php
class Knot { public $self; function __construct(public int $left) { $this->self = $this; } function __destruct() { echo $this->left; if ($this->left > 0) new Knot($this->left - 1); } }
$spare = [new stdClass, new stdClass];
new Knot(2);
$spare = null;
--EXPECT--
210
