--TEST--
Locals go in order, holders before what they hold, and globals newest first
--FILE--
<?php
class Named { function __construct(public $name, public $held = null) {} function __destruct() { echo $this->name, ' '; } }
function scope($argument) { $first = new Named('first', new Named('held')); $second = [new Named('a'), new Named('b')]; }
scope(new Named('argument'));
$shared = $again = new Named('shared');
$older = new Named('older');
$newer = new Named('newer');
echo 'end ';
--EXPECT--
argument first held a b end newer older shared
