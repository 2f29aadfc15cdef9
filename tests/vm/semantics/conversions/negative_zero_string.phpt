--TEST--
A float parameter reads "-0" as the integer 0, and a cast keeps the sign
--FILE--
<?php
function real(float $x) { return $x; }
var_dump(real('-0'), real('-0.0'), (float) '-0');
--EXPECT--
float(0)
float(-0)
float(-0)
