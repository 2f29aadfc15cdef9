--TEST--
Callables that are no closures are called and checked alike each time
--FILE--
<?php
class Target {
    public function __invoke($x) { return "invoked $x"; }
    public function open($x) { return "open $x"; }
    private function closed($x) { return "closed $x"; }
    public static function shared($x) { return "static $x"; }
}
function own($x) { return "own $x"; }
function typed(callable $callback) { return $callback(1); }
function untyped($callback) { return $callback(2); }
function gather(int $first, int ...$rest) { return $first . json_encode($rest); }
$target = new Target();
$lines = [];
for ($round = 0; $round < 3; $round++) {
    foreach ([$target, [$target, 'open'], [$target, 'closed'], [$target, 'shared'], 'own', 'decbin', 'compact', 'absent', new stdClass()] as $callback) {
        foreach (['typed', 'untyped'] as $caller) {
            try {
                $lines[] = $caller($callback);
            } catch (Error $error) {
                $lines[] = explode(', called', $error->getMessage())[0];
            }
        }
    }
    $list = ['1', 2, '3'];
    $shared = &$list[1];
    $lines[] = gather(...$list) . json_encode($list);
}
echo implode("\n", array_unique($lines));
--EXPECT--
invoked 1
invoked 2
open 1
open 2
typed(): Argument #1 ($callback) must be of type callable, array given
Call to private method Target::closed() from global scope
static 1
static 2
own 1
own 2
1
10
Cannot call compact() dynamically
typed(): Argument #1 ($callback) must be of type callable, string given
Call to undefined function absent()
typed(): Argument #1 ($callback) must be of type callable, stdClass given
Object of type stdClass is not callable
1[2,3]["1",2,"3"]