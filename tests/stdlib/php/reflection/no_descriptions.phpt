--TEST--
Reflection refuses to describe a declaration as text
--FILE--
<?php
function refused(callable $call) { try { $call(); echo "accepted\n"; } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
class Item { const SIZE = 1; public $name; function take($amount) {} }
foreach ([new ReflectionClass('Item'), new ReflectionClassConstant('Item', 'SIZE'), new ReflectionExtension('json'),
          new ReflectionFunction('refused'), new ReflectionMethod('Item', 'take'), new ReflectionParameter(['Item', 'take'], 0),
          new ReflectionProperty('Item', 'name')] as $reflector) {
    refused(fn() => $reflector->__toString());
}
--EXPECT--
Error: ReflectionClass::__toString() is not supported
Error: ReflectionClassConstant::__toString() is not supported
Error: ReflectionExtension::__toString() is not supported
Error: ReflectionFunction::__toString() is not supported
Error: ReflectionMethod::__toString() is not supported
Error: ReflectionParameter::__toString() is not supported
Error: ReflectionProperty::__toString() is not supported
