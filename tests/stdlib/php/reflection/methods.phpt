--TEST--
Methods are found, invoked and turned into closures whatever their visibility
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
interface I { function run(); }
class A implements I { function run() {} private function secret($x) { return $x * 2; } static function who() { return static::class; } }
class B extends A {}
$secret = new ReflectionMethod('A', 'secret');
var_dump($secret->invoke(new B, x: 2), $secret->getClosure(new A)(3), ReflectionMethod::createFromMethodName('B::who')->invoke(null));
var_dump((new ReflectionMethod('B', 'run'))->getPrototype()->class, Reflection::getModifierNames($secret->getModifiers()));
attempt(fn() => $secret->invoke(new stdClass, 1));
attempt(fn() => $secret->invoke(null));
attempt(fn() => new ReflectionMethod('A', 'none'));
$invoke = new ReflectionMethod($closure = fn(int $n) => $n + 1, '__invoke');
var_dump($invoke->class, $invoke->getParameters()[0]->name, $invoke->invoke($closure, 1));
class Unconstructed extends ReflectionMethod { function __construct() {} }
attempt(fn() => (new Unconstructed)->getName());
--EXPECT--
int(4)
int(6)
string(1) "B"
string(1) "I"
array(1) {
  [0]=>
  string(7) "private"
}
ReflectionException: Given object is not an instance of the class this method was declared in
ReflectionException: Trying to invoke non static method A::secret() without an object
ReflectionException: Method A::none() does not exist
string(7) "Closure"
string(1) "n"
int(2)
Error: Internal error: Failed to retrieve the reflection object
