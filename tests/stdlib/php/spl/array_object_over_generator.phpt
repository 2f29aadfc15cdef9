--TEST--
A generator's variables are not elements of an ArrayObject
--FILE--
<?php
$generator = (function ($secret) { yield; })('hidden');
$object = @new ArrayObject($generator);
var_dump(count($object), iterator_to_array($object));
--EXPECT--
int(0)
array(0) {
}
