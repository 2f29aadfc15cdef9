--TEST--
Class introspection respects kinds and visibility
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
interface I {} trait T {} enum E {}
class A implements I { use T; public $a = 1; private $hidden = 2; public float $f = 1; static $s = 3; private function p() {} function q() {} }
class B extends A {}
A::$s = 4;
var_dump(get_class_vars('B'));
echo json_encode([get_class_methods('B'), get_object_vars(new B), class_implements('B'), class_parents(new B), class_uses('A')]), "\n";
echo json_encode([method_exists('B', 'p'), method_exists(new B, 'p'), property_exists('B', 'hidden'), property_exists('A', 'hidden')]), "\n";
echo json_encode([class_exists('I'), interface_exists('i'), trait_exists('T'), enum_exists('E'), class_exists('E'), enum_exists('A')]), "\n";
echo json_encode([is_a('B', 'A'), is_a('B', 'I', true), is_subclass_of('A', 'A'), is_subclass_of(new B, '\a')]), "\n";
var_dump(class_alias('B', 'Other'), new Other instanceof B, array_slice(get_declared_classes(), -1), get_declared_traits());
attempt(fn() => get_class_methods('Missing'));
var_dump(spl_object_hash($o = new B) === sprintf('%016x%016x', spl_object_id($o), 0));
--EXPECT--
array(3) {
  ["a"]=>
  int(1)
  ["f"]=>
  float(1)
  ["s"]=>
  int(3)
}
[["q"],{"a":1,"f":1},{"I":"I"},{"A":"A"},{"T":"T"}]
[false,true,false,true]
[false,true,true,true,true,false]
[false,true,false,true]
bool(true)
bool(true)
array(1) {
  [0]=>
  string(5) "other"
}
array(1) {
  [0]=>
  string(1) "T"
}
TypeError: get_class_methods(): Argument #1 ($object_or_class) must be an object or a valid class name, string given
bool(true)
