--TEST--
A get hook that reads its own property through a method ends with an Error
--FILE--
<?php
class Loop {
    public $value { get => $this->read(); }
    function read() { return $this->value; }
}
try { (new Loop)->value; } catch (Error $e) { echo strtok($e->getMessage(), '0123456789'), "|\n"; }
--EXPECT--
Maximum call stack size of |
