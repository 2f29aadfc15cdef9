--TEST--
number_format groups digits, and keeps those of large integers
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(number_format(1234567.891), number_format(1234.565, 2, ',', '.'), number_format(-0.004, 2), number_format(0.5, 3, '', ''));
show(number_format(PHP_INT_MAX), number_format(PHP_INT_MIN, -3), number_format(1250, -2), number_format(12, 2), number_format(1e20, 1));
--EXPECT--
["1,234,568","1.234,57","0.00","0500"]
["9,223,372,036,854,775,807","-9,223,372,036,854,776,000","1,300","12.00","100,000,000,000,000,000,000.0"]
