--TEST--
call_user_func passes values, whatever the callee takes
--FILE--
<?php
set_error_handler(function ($level, $message) { echo "[$message] "; });
function plain($a = 'none', $b = 'none') { return "$a $b"; }
function shares($a, &$b) { return ++$b; }
class Proxy { public function __call($name, $arguments) { return $name . json_encode($arguments); } }

foreach (['plain', 'shares', [new Proxy(), 'missing'], fn(...$all) => count($all), 'max', 'plain'] as $callback) {
    $number = 1;
    echo call_user_func($callback, $number++, $number), " $number\n";
}
echo call_user_func('plain'), ' ', call_user_func('plain', $undefined), "\n";
echo call_user_func_array('plain', ['b' => 2]), ' ', call_user_func_array('shares', [0, &$number]), " $number\n";
try { call_user_func('absent', print 'not reached'); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
1 2 2
[shares(): Argument #2 ($b) must be passed by reference, value given] 3 2
missing[1,2] 2
2 2
2 2
1 2 2
none none [Undefined variable $undefined]  none
none 2 3 3
call_user_func(): Argument #1 ($callback) must be a valid callback, function "absent" not found or invalid function name
