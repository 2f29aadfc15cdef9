--TEST--
Settings change, restore and refuse
--FILE--
<?php
var_dump(ini_set('precision', 5), ini_get('precision'), ini_set('no.such', 1), ini_get('no.such'));
echo M_PI, "\n";
ini_restore('precision');
echo M_PI, "\n";
set_include_path('/a:/b');
var_dump(set_include_path(''), get_include_path(), ini_parse_quantity('2K'));
gc_disable();
var_dump(gc_enabled(), extension_loaded('CORE'), extension_loaded('none'), phpversion('none'));
$before = memory_get_usage();
$big = str_repeat('x', 1 << 20);
unset($big);
var_dump(memory_get_peak_usage() - $before >= 1 << 20);
--EXPECT--
string(2) "14"
string(1) "5"
bool(false)
bool(false)
3.1416
3.1415926535898
bool(false)
string(5) "/a:/b"
int(2048)
bool(false)
bool(true)
bool(false)
bool(false)
bool(true)
