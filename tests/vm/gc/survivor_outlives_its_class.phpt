--TEST--
An object that has survived a collection may be held by a class that is freed after its own
--FILE--
<?php
class First { static $held; }
eval('class Second {} class Third { static $held; }');
First::$held = Third::$held = [new Second, new ArrayObject, new First];
First::$held[0] = Third::$held = new Second;
gc_collect_cycles();
echo get_class(Third::$held), "\n";
--EXPECT--
Second
