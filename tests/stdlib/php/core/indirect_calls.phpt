--TEST--
call_user_func passes named arguments and references, and forward_static_call keeps the called class
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
function pair($a, $b = 'b', ...$rest) { return json_encode([$a, $b, $rest]); }
$call = 'call_user_func';
echo $call('pair', 1, c: 3), call_user_func_array('pair', ['b' => 1, 'a' => 2]), "\n";
function bump(&$n) { $n++; }
$n = 1;
call_user_func_array('bump', [&$n]);
echo $n, "\n";
class A { static function who() { return static::class; } }
class B extends A { static function ask() { return forward_static_call(['A', 'who']) . call_user_func(['A', 'who']); } }
echo B::ask(), "\n";
attempt(fn() => forward_static_call('pair', 1));
--EXPECT--
[1,"b",{"c":3}][2,1,[]]
2
BA
Error: Cannot call forward_static_call() when no class scope is active
