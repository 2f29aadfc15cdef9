--TEST--
A private member is the one that its own class sees
--FILE--
<?php
class A { private $value = 1; private function who() { return 'A'; } function show() { return $this->who() . $this->value++; } }
class B extends A { public $value = 5000; function who() { return 'B'; } }
$b = new B;
for ($i = 0; $i < 1000; $i++) { $inside = $b->show(); $outside = $b->who() . $b->value++; }
echo $inside, ' ', $outside, "\n";
--EXPECT--
A1000 B5999
