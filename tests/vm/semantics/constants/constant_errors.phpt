--TEST--
The errors of constant expressions spell the class as the source does
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
class Base {}
class A extends Base { const OWN = self::NONE; const UP = parent::NONE; const X = [self::Y]; const Y = [A::X]; }
attempt(fn() => A::OWN);
attempt(fn() => A::UP);
try { A::X; } catch (Error $e) { echo $e->getMessage(), ' ', count($e->getTrace()), "\n"; }
--EXPECT--
Error: Undefined constant self::NONE
Error: Undefined constant parent::NONE
Cannot declare self-referencing constant self::Y 1
