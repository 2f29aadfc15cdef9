--TEST--
GMP objects have operators, casts and copies
--FILE--
<?php
$seven = new GMP('111', 2);
echo $seven + 1, ' ', 1 - $seven, ' ', $seven * '3', ' ', $seven / 2, ' ', -$seven % 3, ' ', $seven ** 30, ' ', 1 << $seven, "\n";
echo $seven >> 1, ' ', $seven & 2, ' ', $seven | 8, ' ', $seven ^ 1, ' ', ~$seven, "\n";
var_dump($seven <=> '8', $seven == 7, (int) $seven, (float) $seven, (bool) ($seven - 7), serialize($seven * 3));
$copy = clone $seven;
gmp_setbit($copy, 3);
print_r([$seven, unserialize(serialize($copy))]);
echo unserialize('C:3:"GMP":15:{s:2:"42";a:0:{}}'), ' ', array_sum([$seven, 1]), "\n";
foreach ([fn () => $seven / 0, fn () => $seven + 'x', fn () => $seven + [], fn () => $seven ** -1, fn () => gmp_mod(1, 0)] as $bad) {
    try { $bad(); } catch (Error $error) { echo $error::class, ': ', $error->getMessage(), "\n"; }
}
--EXPECT--
8 -6 21 3 2 22539340290692258087863249 128
3 2 15 6 -8
int(-1)
bool(true)
int(7)
float(7)
bool(false)
string(27) "O:3:"GMP":1:{i:0;s:2:"15";}"
Array
(
    [0] => GMP Object
        (
            [num] => 7
        )

    [1] => GMP Object
        (
            [num] => 15
        )

)
42 8
DivisionByZeroError: Division by zero
ValueError: Number is not an integer string
TypeError: Number must be of type GMP|string|int, array given
ValueError: Exponent must be greater than or equal to 0
DivisionByZeroError: gmp_mod(): Argument #2 ($num2) Modulo by zero
