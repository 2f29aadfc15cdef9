--TEST--
Properties are read and written with or without their hooks
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
class A { private int $n = 1; public readonly int $r; public string $s = 'a' { get => "<$this->s>"; set(string|int $v) => "$v!"; } public $v { get => 1; } }
$a = new A;
$n = new ReflectionProperty('A', 'n');
$n->setValue($a, '7');
$s = new ReflectionProperty($a, 's');
$s->setValue($a, 'b');
var_dump($n->getValue($a), $n->getDefaultValue(), $s->getValue($a), $s->getRawValue($a), (string) $s->getSettableType());
$s->setRawValue($a, 'c');
var_dump($a->s, array_keys($s->getHooks()), $s->getHook(PropertyHookType::Set)->name);
$r = new ReflectionProperty('A', 'r');
var_dump($r->isInitialized($a), $r->getModifiers());
attempt(fn() => (new ReflectionProperty('A', 'v'))->getRawValue($a));
attempt(fn() => $n->getValue(new stdClass));
--EXPECT--
int(7)
int(1)
string(4) "<b!>"
string(2) "b!"
string(10) "string|int"
string(3) "<c>"
array(2) {
  [0]=>
  string(3) "get"
  [1]=>
  string(3) "set"
}
string(7) "$s::set"
bool(false)
int(2177)
Error: Must not read from virtual property A::$v
ReflectionException: Given object is not an instance of the class this property was declared in
