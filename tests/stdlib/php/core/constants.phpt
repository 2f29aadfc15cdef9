--TEST--
define() copies arrays without their references, and constant() reads class constants
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
$n = 1;
define('LIST_', [[&$n]]);
$n = 2;
echo LIST_[0][0], "\n";
var_dump(define('LIST_', 1), defined('\LIST_'), defined('list_'), constant('True'));
$loop = [1];
$loop[] = &$loop;
attempt(fn() => define('LOOP', $loop));
class A { private const P = 1; static function read() { return constant('self::P'); } }
var_dump(defined('A::P'), A::read());
attempt(fn() => constant('A::P'));
attempt(fn() => constant('Missing::P'));
echo json_encode(get_defined_constants(true)['user']), PHP_MAJOR_VERSION, '.', PHP_MINOR_VERSION;
--EXPECTF--
1

Warning: Constant LIST_ already defined, this will be an error in PHP 9 in %s on line 7
bool(false)
bool(true)
bool(false)
bool(true)
ValueError: define(): Argument #2 ($value) cannot be a recursive array
bool(false)
int(1)
Error: Cannot access private constant A::P
Error: Class "Missing" not found
{"LIST_":[[1]]}8.5
