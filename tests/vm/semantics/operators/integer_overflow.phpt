--TEST--
An integer becomes a float when a hot loop overflows it
--FILE--
<?php
function run() {
    [$up, $down, $product] = [PHP_INT_MAX - 1500, PHP_INT_MIN + 1500, 1];
    for ($i = 0; $i < 2000; $i++) {
        $up++;
        $down -= 1;
        $product *= $i < 1900 ? 1 : 3;
    }
    var_dump($up, $down, $product, -PHP_INT_MIN);
}
run();
--EXPECT--
float(9.223372036854776E+18)
float(-9.223372036854776E+18)
float(5.153775207320113E+47)
float(9.223372036854776E+18)
