--TEST--
a class that is not allowed is never loaded, and its data survives
--FILE--
<?php
spl_autoload_register(function ($name) { echo "loading $name\n"; });
$text = 'O:6:"Secret":1:{s:1:"a";i:1;}';
$object = unserialize($text, ['allowed_classes' => ['Other']]);
var_dump($object::class, serialize($object) === $text);
try { $object->a = 2; } catch (Error $e) { echo substr($e->getMessage(), 0, 61); }
--EXPECT--
string(22) "__PHP_Incomplete_Class"
bool(true)
The script tried to modify a property on an incomplete object
