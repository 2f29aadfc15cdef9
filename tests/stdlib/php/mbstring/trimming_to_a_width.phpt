--TEST--
mb_strimwidth counts columns from a start at either end
--FILE--
<?php
foreach ([[0, 8], [0, 7], [0, 5], [2, 3], [-2, 3], [6, 0], [0, 1]] as [$start, $width]) {
    echo '[', mb_strimwidth('ab日本cd', $start, $width, '..'), ']';
}
try {
    mb_strimwidth('ab日本cd', 7, 1);
} catch (ValueError $error) {
    echo "\n", $error->getMessage();
}
--EXPECT--
[ab日本cd][ab日..][ab..][..][cd][][..]
mb_strimwidth(): Argument #2 ($start) is out of range
