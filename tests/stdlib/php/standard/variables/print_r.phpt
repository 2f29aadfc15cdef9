--TEST--
print_r nests arrays, objects and enums, and stops at a cycle
--FILE--
<?php
enum Level: int { case Low = 1; }
class Node { public $children = [[], [true, null]]; protected $level = Level::Low; private $self;
    function __construct() { $this->self = $this; } }
print_r(new Node);
echo print_r(0.1 + 0.2, true);
--EXPECT--
Node Object
(
    [children] => Array
        (
            [0] => Array
                (
                )

            [1] => Array
                (
                    [0] => 1
                    [1] => 
                )

        )

    [level:protected] => Level Enum:int
        (
            [name] => Low
            [value] => 1
        )

    [self:Node:private] => Node Object
 *RECURSION*
)
0.3
