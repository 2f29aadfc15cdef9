--TEST--
Messages about __call name the method that was called
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
class A {
    #[Deprecated] function __call($name, $arguments) {}
    function test() { $callable = 'A::other'; $callable(); }
}
(new A)->old();
attempt((new A)->test(...));
abstract class B { abstract static function __callStatic($name, $arguments); }
attempt(fn() => B::make());
--EXPECTF--
Deprecated: Method A::old() is deprecated in %s on line 7
Error: Non-static method A::other() cannot be called statically
Error: Cannot call abstract method B::make()
