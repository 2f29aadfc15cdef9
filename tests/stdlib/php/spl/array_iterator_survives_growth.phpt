--TEST--
An iterator keeps its element while the array closes its holes
--FILE--
<?php
$object = new ArrayObject(array_flip(range('a', 'h')));
$iterator = $object->getIterator();
$iterator->seek(5);
foreach (range('a', 'd') as $key) unset($object[$key]);
foreach (range('i', 'z') as $key) $object[$key] = 0;
echo $iterator->key(), "\n";
foreach ($object as &$value) $value++;
echo array_sum((array) $object), "\n";
--EXPECT--
f
44
