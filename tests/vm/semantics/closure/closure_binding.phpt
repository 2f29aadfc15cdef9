--TEST--
One closure's code runs in several scopes
--FILE--
<?php
class A { private $secret = 1; }
class B { public $padding; private $secret = 100; }
$read = function () { return $this->secret; };
$readers = [$read->bindTo(new A, A::class), Closure::bind($read, new B, B::class)];
$sum = 0;
for ($i = 0; $i < 1000; $i++) $sum += $readers[$i % 2]() + $read->call($i % 3 ? new A : new B);
echo $sum, "\n";
--EXPECT--
84566
