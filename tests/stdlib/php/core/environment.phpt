--TEST--
Environment variables and clocks
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
putenv('MINPHP_TEST=a=b');
var_dump(getenv('MINPHP_TEST'), getenv()['MINPHP_TEST']);
putenv('MINPHP_TEST');
var_dump(getenv('MINPHP_TEST'));
attempt(fn() => putenv('=x'));
var_dump(preg_match('/^0\.\d{6}00 \d+$/', microtime()), abs(microtime(true) - time()) < 60, hrtime(true) <= hrtime(true));
echo json_encode(array_keys(gettimeofday())), php_uname('s');
--EXPECT--
string(3) "a=b"
string(3) "a=b"
bool(false)
ValueError: putenv(): Argument #1 ($assignment) must have a valid syntax
int(1)
bool(true)
bool(true)
["sec","usec","minuteswest","dsttime"]Linux
