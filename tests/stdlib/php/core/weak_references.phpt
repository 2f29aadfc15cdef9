--TEST--
Weak references and maps let go of their objects
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
$object = new stdClass;
$weak = WeakReference::create($object);
$map = new WeakMap;
$map[$object] = [];
$map[$object][] = 1;
$copy = clone $map;
foreach ($map as &$value) $value[] = 2;
unset($value);
var_dump($weak === WeakReference::create($object), $map[$object], $copy->getIterator()->current());
unset($object);
var_dump($weak->get(), count($map), count($copy));
attempt(fn() => $map[1]);
$key = new stdClass;
$map[$key] = $key;
unset($key);
gc_collect_cycles();
var_dump(count($map));
--EXPECT--
bool(true)
array(2) {
  [0]=>
  int(1)
  [1]=>
  int(2)
}
array(1) {
  [0]=>
  int(1)
}
NULL
int(0)
int(0)
TypeError: WeakMap key must be an object
int(0)
