--TEST--
func_get_args and its kin see the current values and the extra arguments
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
function f($a, $b = 2) { $a = 'changed'; echo func_num_args(), json_encode(func_get_args()), "\n"; return func_get_arg(2); }
echo f(1, 2, 3), "\n";
attempt(fn() => f(1));
attempt(function () { $name = 'func_get_args'; return $name(); });
try { func_get_args(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
function g($x) { $y = 2; unset($x); return get_defined_vars(); }
echo json_encode(g(1));
--EXPECT--
3["changed",2,3]
3
1["changed"]
ValueError: func_get_arg(): Argument #1 ($position) must be less than the number of the arguments passed to the currently executed function
Error: Cannot call func_get_args() dynamically
func_get_args() cannot be called from the global scope
{"y":2}
