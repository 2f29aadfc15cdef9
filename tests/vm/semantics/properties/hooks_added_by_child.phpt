--TEST--
A site that has seen a plain property runs a child's hook
--FILE--
<?php
class Plain { public $value = 1; function read() { return $this->value; } }
class Doubled extends Plain { public $value = 4 { get => 2 * parent::$value::get(); } }
$sum = 0;
for ($i = 0; $i < 2000; $i++) $sum += ($i < 1500 ? new Plain : new Doubled)->read();
echo $sum, "\n";
--EXPECT--
5500
