--TEST--
Scalars are coerced at a site that has only seen the declared type
--FILE--
<?php
function scale(float $factor, int|string $label, ?int $extra = null): string { return $factor * 2; }
for ($i = 0; $i < 1000; $i++) scale(1.5, $i);
var_dump(scale(2, true), scale('0.25', 1.5, '3'));
try { scale([], 1); } catch (TypeError $e) { echo strstr($e->getMessage(), ', called', true), "\n"; }
--EXPECTF--
Deprecated: Implicit conversion from float 1.5 to int loses precision in %s on line 2
string(1) "4"
string(3) "0.5"
scale(): Argument #1 ($factor) must be of type float, array given
