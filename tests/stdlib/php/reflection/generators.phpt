--TEST--
A generator shows where it is suspended
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
function inner() { yield 1; }
function outer() { yield from inner(); }
$generator = outer();
$generator->current();
$reflector = new ReflectionGenerator($generator);
$inner = new ReflectionGenerator($reflector->getExecutingGenerator());
var_dump($reflector->getExecutingLine() - $inner->getExecutingLine(), $inner->getFunction()->name, array_column($reflector->getTrace(), 'function'));
$generator->next();
var_dump($reflector->isClosed(), $reflector->getFunction()->name);
attempt($reflector->getThis(...));
--EXPECT--
int(1)
string(5) "inner"
array(2) {
  [0]=>
  string(5) "inner"
  [1]=>
  string(5) "outer"
}
bool(true)
string(5) "outer"
ReflectionException: Cannot fetch information from a closed Generator
