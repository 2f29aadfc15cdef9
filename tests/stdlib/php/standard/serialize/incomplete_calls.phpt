--TEST--
No method of an object whose class is missing can be called
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); echo "accepted\n"; } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
$object = unserialize('O:7:"Missing":0:{}');
show($object instanceof __PHP_Incomplete_Class);
refused(fn() => $object->run());
refused(fn() => $object->__call('run', []));
--EXPECT--
[true]
Error: The script tried to call a method on an incomplete object. Please ensure that the class definition "Missing" of the object you are trying to operate on was loaded _before_ unserialize() gets called or provide an autoloader to load the class definition
Error: The script tried to call a method on an incomplete object. Please ensure that the class definition "Missing" of the object you are trying to operate on was loaded _before_ unserialize() gets called or provide an autoloader to load the class definition
