--TEST--
Each abstract constructor binds the classes below it
--FILE--
<?php
interface Narrow { function __construct(int $size); }
interface Wide extends Narrow { function __construct(int|float $size); }
class Thing implements Wide { function __construct(int $size) {} }
--EXPECTF--
Fatal error: Declaration of Thing::__construct(int $size) must be compatible with Wide::__construct(int|float $size) in %s on line 4
