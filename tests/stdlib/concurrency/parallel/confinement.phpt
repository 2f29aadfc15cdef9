--TEST--
A job is bound by its caller's disable_functions and open_basedir, and its errors are logged once
--INI--
disable_functions=strrev
log_errors=1
display_errors=0
--FILE--
<?php
mkdir(__DIR__ . '/in/sub', recursive: true);
touch(__DIR__ . '/outside');
ini_set('error_log', __DIR__ . '/in/log');
chdir(__DIR__ . '/in/sub');
ini_set('open_basedir', '..');
chdir('..');
echo json_encode(Minphp\parallel(fn () => [
    function_exists('strrev'), @file_exists('../outside'), file_exists('sub'), ini_set('open_basedir', '/'), $absent,
])), "\n";
echo substr_count(file_get_contents('log'), '$absent'), "\n";
--EXPECT--
[false,false,true,false,null]
1
