--TEST--
The callee is found before an argument raises anything
--FILE--
<?php
set_error_handler(function ($level, $message) { echo "[$message] "; });
spl_autoload_register(function ($name) {
    if ($name !== 'Lazy') return;
    define('LAZY_SIZE', 3);
    class Lazy { function __construct(public $size) {} }
});
echo (new Lazy(LAZY_SIZE * 2))->size, "\n";

abstract class Shape { private static function hidden($x) {} function plain($x) {} }
class Closed { private function __construct($x) {} function shown($x) { return $x; } }
$calls = [
    fn ($none, $zero) => $none->m(1 + 2 * ($zero % $zero)),
    fn ($none, $zero) => (new stdClass)->m(1, ~$none),
    fn ($none, $zero) => $undefined->m(1 / $zero),
    fn ($none, $zero) => $none(-[]),
    fn ($none, $zero) => nowhere($undefined + 1),
    fn ($none, $zero) => nowhere(!$undefined),
    fn ($none, $zero) => Nowhere::m(NO_CONSTANT),
    fn ($none, $zero) => Shape::hidden(1 << -1),
    fn ($none, $zero) => Shape::plain('x' * 2),
    fn ($none, $zero) => new Shape([] ** 2),
    fn ($none, $zero) => new Closed(1 % $zero),
    fn ($none, $zero) => new Lazy(1 % $zero),
    fn ($none, $zero) => 1 % $zero |> nowhere(...),
];
foreach ($calls as $call) {
    try { $call(null, 0); } catch (Error $error) { echo $error->getMessage(), "\n"; }
}

// A site that has worked, and then meets no object.
function halve($object, $number) { return $object->offsetExists($number % 2); }
for ($i = 0; $i < 5; $i++) halve(new ArrayObject, $i);
try { halve(null, []); } catch (Error $error) { echo $error->getMessage(), "\n"; }
?>
--EXPECT--
6
Call to a member function m() on null
Call to undefined method stdClass::m()
[Undefined variable $undefined] Call to a member function m() on null
Value of type null is not callable
Call to undefined function nowhere()
Call to undefined function nowhere()
Class "Nowhere" not found
Call to private method Shape::hidden() from global scope
Non-static method Shape::plain() cannot be called statically
Cannot instantiate abstract class Shape
Call to private Closed::__construct() from global scope
Modulo by zero
Modulo by zero
Call to a member function offsetExists() on null
