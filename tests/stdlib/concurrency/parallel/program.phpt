--TEST--
A job has the caller's declarations and settings, and none of its variables
--FILE--
<?php
use function Minphp\parallel;
enum Level { case High; }
const LIMITS = ['level' => Level::High];
define('LOG', STDERR);
interface Shape { function area(): int; }
trait Named { function name() { return static::class; } }
class Square implements Shape { use Named; static $made = 0; function area(): int { return side() ** 2; } }
class_alias('Square', 'Box');
function side(): int { return 3; }
function measure(Box $box): int { return $box->area(); }

echo parallel(fn () => (new Square())->name() . measure(new Square()) . LIMITS['level']->name), "\n";
Square::$made = 5;
$global = 1;
echo parallel(fn () => ++Square::$made), parallel(fn () => ++Square::$made), Square::$made, "\n";
var_dump(parallel(fn () => [isset($GLOBALS['global']), defined('LOG'), class_exists('Later')]) === [false, false, false]);
if (true) { class Later {} }
var_dump(parallel('class_exists', 'Later'));

spl_autoload_register(function ($class) {
    echo "loading $class\n";
    if ($class === 'Broken') throw new LogicException('no such file');
    if ($class === 'Library\Lazy') require __DIR__ . '/library.inc';
});
echo parallel(fn () => (new Library\Lazy())->describe()), "\n";
var_dump(class_exists('Library\Lazy', false), parallel(fn () => require_once __DIR__ . '/library.inc'));
var_dump(parallel('class_exists', 'Absent'));
try {
    parallel(fn () => new Broken());
} catch (LogicException $error) {
    echo $error->getMessage(), "\n";
}

ini_set('precision', '4');
date_default_timezone_set('Asia/Tokyo');
putenv('FROM=caller');
chdir('/');
echo parallel(fn () => M_PI . date(' H ', 0) . getenv('FROM') . getcwd()), "\n";
--EXPECTF--
Square9High
115
bool(true)
bool(true)
loading Library\Lazy
helper4
bool(true)
bool(true)
loading Absent
bool(false)
loading Broken
no such file
3.142 09 caller/
