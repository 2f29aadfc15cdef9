--TEST--
An ArrayObject can be written inside, sorted and used through properties
--FILE--
<?php
$object = new ArrayObject(['b' => 2], ArrayObject::ARRAY_AS_PROPS);
$object['list'][] = 1;
$object->a = 1;
$object->b++;
$object->ksort();
echo json_encode($object), json_encode([isset($object->a), isset($object['z']), empty($object['a'])]), "\n";
$copy = clone $object;
unset($copy['list']);
echo count($object), count($copy), "\n";
try { $object->uasort(function () use ($object) { $object[] = 1; }); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
{"a":1,"b":3,"list":[1]}[true,false,false]
32
Modification of ArrayObject during sorting is prohibited
