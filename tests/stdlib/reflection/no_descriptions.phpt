--TEST--
Reflection refuses to describe a declaration as text
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); echo "accepted\n"; } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
#[Mark] class Item { const SIZE = 1; public $name; function take($amount) {} }
$attribute = new ReflectionClass('Item')->getAttributes()[0];
show($attribute instanceof ReflectionAttribute);
foreach ([$attribute, new ReflectionClass('Item'), new ReflectionClassConstant('Item', 'SIZE'), new ReflectionExtension('json'),
          new ReflectionFunction('show'), new ReflectionMethod('Item', 'take'), new ReflectionParameter(['Item', 'take'], 0),
          new ReflectionProperty('Item', 'name')] as $reflector) {
    refused(fn() => $reflector->__toString());
}
--EXPECT--
[true]
Error: ReflectionAttribute::__toString() is not supported
Error: ReflectionClass::__toString() is not supported
Error: ReflectionClassConstant::__toString() is not supported
Error: ReflectionExtension::__toString() is not supported
Error: ReflectionFunction::__toString() is not supported
Error: ReflectionMethod::__toString() is not supported
Error: ReflectionParameter::__toString() is not supported
Error: ReflectionProperty::__toString() is not supported
