--TEST--
A disabled function is gone however it is reached, and a script may declare its own
--INI--
disable_functions=strlen,count, call_user_func StrRev,shell_exec,proc_open,basename,no_such_function
--FILE--
<?php
function attempt(callable $use) {
    try { echo json_encode($use()), "\n"; } catch (Throwable $error) { echo $error->getMessage(), "\n"; }
}
attempt(fn () => count([1]));
attempt(fn () => sizeof([1]));
attempt(fn () => call_user_func('abs', -1));
attempt(fn () => array_map('strrev', ['ab']));
attempt(fn () => strrev(...));
attempt(fn () => new ReflectionFunction('STRREV'));
attempt(fn () => @eval('return `true`;'));
attempt(fn () => Co\System::exec('true'));
attempt(fn () => [function_exists('\count'), is_callable('strrev'), ini_set('disable_functions', '')]);

function strlen(&$text) { return $text .= '!'; }
function basename() { return 'own'; }
function shout() { for ($i = 0, $text = ''; $i < 3; $i++) strlen($text); return $text; }
attempt(shout(...));
attempt(fn () => (new SplFileInfo('/a/b.c'))->getBasename());
['internal' => $internal, 'user' => $user] = get_defined_functions();
attempt(fn () => [array_intersect(['count', 'strlen', 'basename'], $internal), $user]);
--EXPECT--
Call to undefined function count()
1
Call to undefined function call_user_func()
array_map(): Argument #1 ($callback) must be a valid callback or null, function "strrev" not found or invalid function name
Call to undefined function strrev()
Function STRREV() does not exist
Call to undefined function shell_exec()
Call to undefined function proc_open()
[false,false,false]
"!!!"
"b.c"
[[],["attempt","strlen","basename","shout"]]
