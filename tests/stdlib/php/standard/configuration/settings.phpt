--TEST--
Settings show their values and access, and a script cannot change the host's
--INI--
precision=9
short_open_tag=0
--FILE--
<?php
var_dump(ini_alter('precision', 5), ini_set('short_open_tag', 1), get_cfg_var('precision'), get_cfg_var('absent'));
$all = ini_get_all();
echo json_encode([$all['precision'], $all['short_open_tag'], $all['auto_prepend_file']]), "\n";
echo json_encode(ini_get_all('pcre', false)), "\n";
ob_start();
phpinfo(INFO_CONFIGURATION);
var_dump(str_contains(ob_get_clean(), "\nprecision => 5 => 9\n"), ini_get_all('absent'));
?>
<?xml version="1.0"?><?phpx <?= 1 + 1 ?>

--EXPECTF--
string(1) "9"
bool(false)
string(1) "9"
bool(false)
[{"global_value":"9","local_value":"5","access":7},{"global_value":"0","local_value":"0","access":6},{"global_value":null,"local_value":null,"access":6}]
{"pcre.backtrack_limit":"1000000","pcre.jit":"1","pcre.recursion_limit":"100000"}

Warning: ini_get_all(): Extension "absent" cannot be found in %s on line 8
bool(true)
bool(false)
<?xml version="1.0"?><?phpx 2
