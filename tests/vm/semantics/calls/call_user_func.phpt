--TEST--
call_user_func calls straight from the script, and passes by value
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
function trace() { return array_column(debug_backtrace(), 'function'); }
function bump(&$n) { return ++$n; }
class A { private function secret() { return 'secret'; } function run() { return call_user_func([$this, 'secret']); } }
$n = 1;
echo json_encode([call_user_func('trace'), (new A)->run(), @call_user_func('bump', $n), $n, call_user_func_array('bump', [&$n]), $n]), "\n";
attempt(fn() => call_user_func('missing', print 'never'));
attempt(fn() => call_user_func_array('trace', 1));
function deep($n) { return $n === 0 ? 0 : 1 + call_user_func('deep', $n - 1); }
echo deep(100000);
--EXPECT--
[["trace"],"secret",2,1,2,2]
TypeError: call_user_func(): Argument #1 ($callback) must be a valid callback, function "missing" not found or invalid function name
TypeError: call_user_func_array(): Argument #2 ($args) must be of type array, int given
100000
