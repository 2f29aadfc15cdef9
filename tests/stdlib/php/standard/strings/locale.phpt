--TEST--
Only the C locale exists
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(setlocale(LC_NUMERIC, 0), setlocale(LC_ALL, 'xx_XX'), setlocale(LC_ALL, ['xx_XX', 'yy'], 'C'));
--EXPECT--
["C",false,"C"]
