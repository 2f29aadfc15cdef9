--TEST--
Errors go to the file of error_log, with times in the script's zone, or else to standard error
--INI--
log_errors=1
display_errors=0
--FILE--
<?php
ini_set('error_log', __DIR__ . '/no/such/folder');
trigger_error('homeless');
ini_set('error_log', $log = __DIR__ . '/log');
trigger_error('first', E_USER_WARNING);
@trigger_error('silenced');
date_default_timezone_set('Asia/Kathmandu');
error_log('second');
preg_match('/\[(.*)\] second/', file_get_contents($log), $stamp);
var_dump(abs(strtotime($stamp[1]) - time()) < 3600);
register_shutdown_function(fn () => readfile($log));
throw new Exception('last');
--EXPECTF--
PHP Notice:  homeless in %s on line 3
bool(true)
[%s UTC] PHP Warning:  first in %s on line 5
[%s Asia/Kathmandu] second
[%s Asia/Kathmandu] PHP Fatal error:  Uncaught Exception: last in %s
Stack trace:
#0 {main}
  thrown in %s on line 12
