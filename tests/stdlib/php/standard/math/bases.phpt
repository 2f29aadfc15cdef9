--TEST--
Numbers convert between bases, and become floats when too large
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
show(bindec('0b101'), hexdec('fF'), octdec('777'), hexdec('ffffffffffffffff'), decbin(5), dechex(-1), decoct(8), base_convert('zz', 36, 2));
show(hexdec('xyz1'));
refused(fn() => base_convert('1', 2, 37));
--EXPECTF--
[5,255,511,1.8446744073709552e+19,"101","ffffffffffffffff","10","10100001111"]

Deprecated: Invalid characters passed for attempted conversion, these have been ignored in %s on line %d
[1]
ValueError: base_convert(): Argument #3 ($to_base) must be between 2 and 36 (inclusive)
