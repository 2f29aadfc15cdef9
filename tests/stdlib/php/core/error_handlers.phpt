--TEST--
Error handlers stack, filter by level, and leave error_get_last alone
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
$first = function ($level, $message) { echo "first $level $message\n"; };
var_dump(set_error_handler($first));
var_dump(set_error_handler(fn() => print("second\n"), E_USER_WARNING) === $first);
trigger_error('a', E_USER_WARNING);
@trigger_error('b');
echo error_get_last()['message'], "\n";
error_clear_last();
restore_error_handler();
trigger_error('c', E_USER_DEPRECATED);
var_dump(error_get_last(), get_error_handler() === $first, error_reporting(E_ERROR), ini_get('error_reporting'));
attempt(fn() => trigger_error('d', E_WARNING));
set_exception_handler(fn($e) => print "uncaught {$e->getMessage()}");
throw new Exception('e');
--EXPECT--
NULL
bool(true)
second
b
first 16384 c
NULL
bool(true)
int(30719)
string(1) "1"
ValueError: trigger_error(): Argument #2 ($error_level) must be one of E_USER_ERROR, E_USER_WARNING, E_USER_NOTICE, or E_USER_DEPRECATED
uncaught e
