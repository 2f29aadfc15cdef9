--TEST--
Division, remainder and shifts keep their edge cases when hot
--FILE--
<?php
function all($a, $b) { return [$a / $b, $a % $b, $a << ($b & 127), $a >> ($b & 127)]; }
for ($i = 1; $i < 1000; $i++) all($i, 3);
foreach ([[6, 3], [7, 2], [-7, 2], [PHP_INT_MIN, -1], [-1, 64], [1, 0]] as [$a, $b]) {
    try { echo json_encode(all($a, $b)), "\n"; } catch (DivisionByZeroError $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
[2,0,48,0]
[3.5,1,28,1]
[-3.5,-1,-28,-2]
[9.223372036854776e+18,0,0,-1]
[-0.015625,-1,0,-1]
Division by zero
