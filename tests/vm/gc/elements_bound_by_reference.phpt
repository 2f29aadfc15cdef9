--TEST--
An element of a WeakMap or an ArrayObject can be bound by reference
--FILE--
<?php
$key = new stdClass;
$map = new WeakMap;
$map[$key] = 1;
$shared = 2;
$map[$key] = &$shared;
$shared++;
var_dump($map[$key]);
$map[$key]++;
var_dump($shared);
try { $map[new stdClass] = &$shared; } catch (Error $error) { echo get_class($error), "\n"; }

$original = ['a' => 1];
foreach ([new ArrayObject($original), new ArrayIterator($original)] as $object) {
    $value = 1;
    $object['a'] = &$value;
    $object['7'] = &$value;
    $value = 5;
    echo json_encode([$object->getArrayCopy(), $original]), "\n";
}
--EXPECT--
int(3)
int(4)
Error
[{"a":5,"7":5},{"a":1}]
[{"a":5,"7":5},{"a":1}]
