--TEST--
A collision names the method under its alias
--FILE--
<?php
trait First { function one() {} }
trait Second { function two() {} }
class Both { use First, Second { one as two; } }
--EXPECTF--
Fatal error: Trait method Second::two has not been applied as Both::two, because of collision with First::two in %s on line 4
