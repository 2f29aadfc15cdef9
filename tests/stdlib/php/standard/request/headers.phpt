--TEST--
On the command line, headers follow PHP's rules and go nowhere
--FILE--
<?php
ob_start();
var_dump(http_response_code(), headers_sent($file, $line), $file, $line);
header('Location: /there');
header("A: b\nC: d");
header("A: \0");
header_remove('A: b');
header_remove();
var_dump(http_response_code(), headers_list());
header('HTTP/1.1 404 Gone');
var_dump(http_response_code(201));
header_register_callback(function () { header('Still: possible'); fwrite(STDOUT, "callback\n"); });
ob_end_flush();
var_dump(headers_sent($file, $line), $file === __FILE__, $line, setcookie('a'), http_response_code(200));
var_dump(ignore_user_abort(true), ignore_user_abort(), ini_get('ignore_user_abort'), connection_status(), connection_aborted());
var_dump(is_uploaded_file(__FILE__), move_uploaded_file(__FILE__, 'other'), file_get_contents('php://input'));
--EXPECTF--
callback
bool(false)
bool(false)
string(0) ""
int(0)

Warning: Header may not contain more than a single header, new line detected in %s on line 5

Warning: Header may not contain NUL bytes in %s on line 6

Warning: Header to delete may not contain colon. in %s on line 7
int(302)
array(0) {
}

Warning: http_response_code(): Calling http_response_code() after header('HTTP/...') has no effect in %s on line 11
int(404)

Warning: Cannot modify header information - headers already sent by (output started at %s:13) in %s on line 14

Warning: http_response_code(): Cannot set response code - headers already sent (output started at %s:13) in %s on line 14
bool(true)
bool(true)
int(13)
bool(false)
bool(false)
int(0)
int(1)
string(1) "1"
int(0)
int(0)
bool(false)
bool(false)
string(0) ""
