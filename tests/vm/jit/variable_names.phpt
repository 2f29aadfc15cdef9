--TEST--
A site that has remembered a name still checks class, spelling, visibility and type
--FILE--
<?php
namespace App;
class Open { public int $n = 1; public readonly int $fixed; function __construct() { $this->fixed = 1; } function get() { return 'open'; } static function make() { return 'made'; } function __invoke() { return 'invoked'; } function copy(): static { return new Open; } }
class Closed { private $n = 2; private function get() {} function __call($name, $all) { return "magic $name"; } function __get($name) { return 'hidden'; } }
class Child extends Open { function get() { return 'child'; } }
function one() { return 1; }
function attempt(\Closure $work) { try { return $work(); } catch (\Error $e) { return $e->getMessage(); } }
function run() {
    $lines = [];
    foreach ([new Open, new Closed, new Child] as $object) {
        foreach (['get', 'GET', 'ma' . substr('take', 2), 'copy'] as $name) {
            $pair = [$object, $name];
            $lines[] = json_encode([attempt(fn() => $object->$name()), attempt(fn() => $pair()), attempt(fn() => \call_user_func($pair))]);
        }
        foreach ([['n', 5], ['n', '6'], ['n', 'x'], ['fixed', 2]] as [$name, $value]) {
            if ($object instanceof Closed && $name === 'fixed') continue;
            $lines[] = json_encode([attempt(fn() => $object->$name = $value), $object->$name, isset($object->$name)]);
        }
    }
    foreach (['App\one', '\App\ONE', 'pi', 'App\Open::make', 'none', new Open] as $callable) $lines[] = attempt(fn() => $callable());
    foreach ([Open::class, 'app\child', 'None'] as $class) $lines[] = attempt(fn() => get_class(new $class) . (new Child instanceof $class));
    return $lines;
}
for ($i = 0; $i < 300; $i++) $lines = run();
echo implode("\n", $lines), "\n";
--EXPECT--
["open","open","open"]
["open","open","open"]
["made","made","made"]
[{"n":1,"fixed":1},{"n":1,"fixed":1},{"n":1,"fixed":1}]
[5,5,true]
[6,6,true]
["Cannot assign string to property App\\Open::$n of type int",6,true]
["Cannot modify readonly property App\\Open::$fixed",1,true]
["magic get","magic get","magic get"]
["magic GET","magic GET","magic GET"]
["magic make","magic make","magic make"]
["magic copy","magic copy","magic copy"]
["Cannot access private property App\\Closed::$n","hidden",false]
["Cannot access private property App\\Closed::$n","hidden",false]
["Cannot access private property App\\Closed::$n","hidden",false]
["child","child","child"]
["child","child","child"]
["made","made","made"]
["App\\Open::copy(): Return value must be of type App\\Child, App\\Open returned","App\\Open::copy(): Return value must be of type App\\Child, App\\Open returned","App\\Open::copy(): Return value must be of type App\\Child, App\\Open returned"]
[5,5,true]
[6,6,true]
["Cannot assign string to property App\\Open::$n of type int",6,true]
["Cannot modify readonly property App\\Open::$fixed",1,true]
1
1
3.1415926535898
made
Call to undefined function none()
invoked
App\Open1
App\Child1
Class "None" not found
