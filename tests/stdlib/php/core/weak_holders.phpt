--TEST--
An object may have one weak holder or several, which come and go in any order
--FILE--
<?php
$key = new stdClass;
[$first, $second] = [new WeakMap, new WeakMap];
$first[$key] = 1;
unset($second[$key]);
$second[$key] = 2;
$reference = WeakReference::create($key);
unset($first[$key]);
var_dump($reference === WeakReference::create($key), $second[$key] += 5);
$first[$key] = 3;
$second = null;
$key = null;
// This takes the id that the key had.
$other = new stdClass;
var_dump(count($first), $reference->get(), isset($first[$other]));
$first[$other] = 4;
$other = null;
var_dump(count($first));
--EXPECT--
bool(true)
int(7)
int(0)
NULL
bool(false)
int(0)
