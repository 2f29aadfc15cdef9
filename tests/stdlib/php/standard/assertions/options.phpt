--TEST--
assert() follows assert_options() and the assert. settings
--FILE--
<?php
ini_set('assert.exception', 0);
error_reporting(E_ALL & ~E_DEPRECATED);
assert_options(ASSERT_CALLBACK, function ($file, $line, $code, $description = 'none') { echo "$line: $description\n"; });
var_dump(assert(1 > 2), assert_options(ASSERT_WARNING, 0), assert(false, 'quiet'), ini_get('assert.warning'));
assert_options(ASSERT_ACTIVE, 0);
var_dump(assert(false));
ini_restore('assert.active');
assert_options(ASSERT_BAIL, 1);
assert(false, 'last');
echo "not reached\n";
--EXPECTF--

Deprecated: ini_set(): assert.exception INI setting is deprecated in %s on line 2
5: assert(1 > 2)

Warning: assert(): assert(1 > 2) failed in %s on line 5
5: quiet
bool(false)
int(1)
bool(false)
string(1) "0"
bool(true)
10: last
