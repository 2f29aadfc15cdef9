--TEST--
A long chain is freed from its head without deep recursion
--FILE--
<?php
class Link { static $order = []; function __construct(public $number, public $next) {} function __destruct() { if ($this->number % 2500 === 0) self::$order[] = $this->number; } }
for ($head = null, $i = 0; $i < 10000; $i++) $head = new Link($i, $head);
$head = null;
echo implode(' ', Link::$order), "\n";
--EXPECT--
7500 5000 2500 0
