--TEST--
srand() seeds rand() as on PHP, and both generators give their largest number
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
srand(7);
show(rand(), rand(1, 100), getrandmax(), mt_getrandmax());
--EXPECT--
[163870807,93,2147483647,2147483647]
