--TEST--
Temporaries are destroyed before the catch block runs
--FILE--
<?php
class Named { function __construct(public $name) {} function __destruct() { echo $this->name, ' '; } }
class Refuses { function __construct() { throw new Exception; } function __destruct() { echo 'never '; } }
try { $list = [new Named('element'), strlen(...), new Refuses]; } catch (Exception) { echo "caught\n"; }
--EXPECT--
element caught
