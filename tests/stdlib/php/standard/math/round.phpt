--TEST--
round takes the decimal that was written, in each mode
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
show(round(1.955, 2), round(0.285, 2), round(-2.5), round(1234567, -3), round(5), round(1e-30, 31), round(1e300, 5), floor(-0.5), ceil(3));
foreach (RoundingMode::cases() as $mode) show($mode->name, round(2.5, 0, $mode), round(-1.25, 1, $mode), round(0.31, 1, $mode));
refused(fn() => round(1.5, 0, 99));
--EXPECT--
[1.96,0.29,-3.0,1235000.0,5.0,1.0e-30,1.0e+300,-1.0,3.0]
["HalfAwayFromZero",3.0,-1.3,0.3]
["HalfTowardsZero",2.0,-1.2,0.3]
["HalfEven",2.0,-1.2,0.3]
["HalfOdd",3.0,-1.3,0.3]
["TowardsZero",2.0,-1.2,0.3]
["AwayFromZero",3.0,-1.3,0.4]
["NegativeInfinity",2.0,-1.3,0.3]
["PositiveInfinity",3.0,-1.2,0.4]
ValueError: round(): Argument #3 ($mode) must be a valid rounding mode (RoundingMode::*)
