--TEST--
Phantom reads of globals, superglobals and statics are reported once, with both stacks
--INI--
minphp.detect_races=1
--FILE--
<?php
class Session { public static $user; public static array $rows = []; }
class Login extends Session {}
function handle($value) {
    global $id;
    static $last;
    $id = $value;
    $last = $value;
    Login::$user = $value;
    Session::$rows['row'] = $value;
    $_GET = ['page' => $value];
    usleep(1000);
    return [$id, $last, Session::$user, Session::$rows['row'], $_GET['page']];
}
foreach ([1, 2, 3] as $value) go('handle', $value);
--EXPECTF--
Warning: Race on $id: another coroutine has changed it since this one used it at %s:7
Read by coroutine 1 (started at %s:15):
at %s:13
#0 [internal function]: handle(1)
Written by coroutine 3 (started at %s:15):
at %s:7
#0 [internal function]: handle(3)

Warning: Race on static $last: %s
%s
%s
%s
%s
%s
%s

Warning: Race on Session::$user: %s
%s
%s
%s
%s
%s
%s

Warning: Race on Session::$rows['row']: %s
%s
%s
%s
%s
%s
%s

Warning: Race on $_GET['page']: %s
%s
%s
%s
%s
%s
%s
