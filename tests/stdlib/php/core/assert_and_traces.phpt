--TEST--
assert() describes what failed, and debug_backtrace() lists the callers
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
attempt(fn() => assert(1 > 2));
attempt(fn() => assert(false, new DomainException('own')));
class A { function f($x) { return debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, 1); } }
echo json_encode(array_diff_key((new A)->f(1)[0], ['file' => 0, 'line' => 0])), "\n";
function g($x) { debug_print_backtrace(); }
g('text');
--EXPECTF--
AssertionError: assert(1 > 2)
DomainException: own
{"function":"f","class":"A","type":"->"}
#0 %s(8): g('text')
