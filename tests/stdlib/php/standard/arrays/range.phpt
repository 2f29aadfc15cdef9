--TEST--
range over integers, floats and bytes, and its refusals
--FILE--
<?php
foreach ([[5, 1, 2], [0, 1, .25], ['a', 'e', 2], ['1', '3', 1], [1, 3, 2.0], [PHP_INT_MAX - 1, PHP_INT_MAX, 1],
          [1, 2, 0], [1, 2, -1], [1, 2, 5], [0, 1 << 40, 1]] as $arguments) {
    try {
        echo json_encode(range(...$arguments), JSON_PRESERVE_ZERO_FRACTION), "\n";
    } catch (ValueError $error) {
        echo $error->getMessage(), "\n";
    }
}
echo json_encode([array_fill(-2, 3, 0), array_fill(1, 2, 0)]);
--EXPECT--
[5,3,1]
[0.0,0.25,0.5,0.75,1.0]
["a","c","e"]
["1","2","3"]
[1,3]
[9223372036854775806,9223372036854775807]
range(): Argument #3 ($step) cannot be 0
range(): Argument #3 ($step) must be greater than 0 for increasing ranges
range(): Argument #3 ($step) must be less than the range spanned by argument #1 ($start) and argument #2 ($end)
The supplied range exceeds the maximum array size by 1098437885953 elements: start=0, end=1099511627776, step=1. Calculated size: 1099511627776. Maximum size: 1073741824.
[{"-2":0,"-1":0,"0":0},{"1":0,"2":0}]
