--TEST--
Each class that uses a trait has its own statics and caches
--FILE--
<?php
trait Counts { static $made = 0; function next() { static $calls = 0; self::$made += $this->step; return ++$calls; } }
class A { use Counts; private $step = 1; }
class B { use Counts { next as again; } private $padding, $step = 10; }
[$a, $b] = [new A, new B];
for ($i = 0; $i < 1000; $i++) $last = [$a->next(), $b->next(), $i % 2 ? $b->again() : 0];
echo json_encode([$last, A::$made, B::$made]), "\n";
--EXPECT--
[[1000,1000,500],1000,15000]
