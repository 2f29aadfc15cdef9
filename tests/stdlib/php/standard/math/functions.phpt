--TEST--
Arithmetic functions and their errors
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
show(abs(-3), abs(PHP_INT_MIN), intdiv(-7, 2), fmod(-7, 2), pow(2, 62), pow(2, -1), log(8, 2), log(M_E), hypot(3, 4), rad2deg(M_PI), is_infinite(fdiv(1, 0)), is_nan(sqrt(-1)));
refused(fn() => intdiv(1, 0));
refused(fn() => intdiv(PHP_INT_MIN, -1));
refused(fn() => log(2, 0));
--EXPECT--
[3,9.223372036854776e+18,-3,-1.0,4611686018427387904,0.5,3.0,1.0,5.0,180.0,true,true]
DivisionByZeroError: Division by zero
ArithmeticError: Division of PHP_INT_MIN by -1 is not an integer
ValueError: log(): Argument #2 ($base) must be greater than 0
