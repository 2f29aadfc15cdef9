--TEST--
An outer iterator passes on the methods that it lacks
--FILE--
<?php
$limit = new LimitIterator(new ArrayIterator([1, 2, 3]), 1);
echo implode(',', $limit->getArrayCopy()), "\n";
class Unmade extends IteratorIterator { function __construct() {} }
try { (new Unmade)->rewind(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
1,2,3
The object is in an invalid state as the parent constructor was not called
