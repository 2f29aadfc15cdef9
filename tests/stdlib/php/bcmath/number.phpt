--TEST--
BcMath\Number chooses the scale of its results, and never changes
--FILE--
<?php
use BcMath\Number;

$price = new Number('1.50');
echo $price + 1, ' ', '2.125' - $price, ' ', $price * $price, ' ', $price / 3, ' ', 1 / $price, ' ', $price % '0.4', ' ', $price ** -2, "\n";
echo $price->add(1, 0), ' ', $price->sub('3'), ' ', $price->mul(2, 4), ' ', $price->div(7, 3), ' ', $price->mod(1), ' ', $price->pow(2), "\n";
echo implode(',', $price->divmod('0.4')), ' ', new Number(4)->powmod(13, 497), ' ', $price->sqrt(), ' ', $price->floor(), ' ', $price->ceil(), "\n";
echo $price->round(), ' ', $price->compare('1.59', 1), ' ', $price <=> 2, ' ', $price->value, ' ', $price->scale, ' ', json_encode($price), "\n";
print_r(unserialize(serialize(clone $price)));
var_dump((bool) new Number('0.0'), $price == 'x');
foreach ([fn () => $price->value = '1', fn () => $price->other = 1, fn () => $price + 'x', fn () => $price | 1, fn () => $price->__construct(1)] as $bad) {
    try { $bad(); } catch (Error $error) { echo $error::class, ': ', $error->getMessage(), "\n"; }
}
--EXPECT--
2.50 0.625 2.2500 0.50 0.6666666666 0.30 0.444444444444
2 -1.50 3.0000 0.214 0.50 2.2500
3,0.30 445 1.224744871391 1 2
2 0 -1 1.50 2 {"value":"1.50","scale":2}
BcMath\Number Object
(
    [value] => 1.50
    [scale] => 2
)
bool(false)
bool(false)
Error: Cannot modify readonly property BcMath\Number::$value
Error: Cannot create dynamic property BcMath\Number::$other
ValueError: Right string operand cannot be converted to BcMath\Number
TypeError: Unsupported operand types: BcMath\Number | int
Error: Cannot modify readonly property BcMath\Number::$value
