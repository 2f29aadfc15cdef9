--TEST--
A plain property must take all that an interface's set hook takes
--FILE--
<?php
interface Named { public string $name { set(string|Stringable $value); } }
class Person implements Named { public string $name; }
--EXPECTF--
Fatal error: Set type of Person::$name must be supertype of Stringable|string (as in interface Named) in %s on line 3
