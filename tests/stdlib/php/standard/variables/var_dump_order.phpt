--TEST--
output from __debugInfo comes where var_dump has got to
--FILE--
<?php
class Noisy { function __debugInfo() { echo "asked\n"; return ['a' => 1, 7 => null]; } }
var_dump([1, new Noisy]);
--EXPECT--
array(2) {
  [0]=>
  int(1)
  [1]=>
  asked
object(Noisy)#1 (2) {
    ["a"]=>
    int(1)
    [7]=>
    NULL
  }
}
