--TEST--
Every kind of callable can be a job, and closures cross in both directions
--FILE--
<?php
use function Minphp\parallel;
function twice(int $n): int { return 2 * $n; }
class Service {
    private const RATE = 3;
    public $log = STDERR;
    function scaled(int $n) { return parallel(fn () => self::RATE * $n . ' ' . static::class); }
}
class Special extends Service {}
class Counter {
    function __construct(private int $n) {}
    function __invoke() { return $this->n; }
    function next() { return parallel(fn () => (fn () => ++$this->n)()) . " $this->n"; }
    static function name() { return static::class; }
}
class Child extends Counter {}

echo parallel('twice', 1), parallel(twice(...), 2), parallel('strrev', '87'), parallel(new Counter(9)), parallel('Child::name'), "\n";
echo (new Special())->scaled(2), "\n", (new Counter(1))->next(), "\n";
$factorial = function (int $n) use (&$factorial) { return $n < 2 ? 1 : $n * $factorial($n - 1); };
echo parallel($factorial, 10), "\n";
echo implode(',', parallel('array_map', fn ($n) => $n * $n, [1, 2, 3])), "\n";
echo parallel(fn ($n) => fn ($m) => $n + $m, 40)(2), "\n";
$counting = function () { static $calls = 0; return ++$calls; };
echo $counting(), parallel($counting), parallel($counting), $counting(), "\n";
echo parallel(fn ($o) => $o->n, new class { public $n = 5; }), parallel(fn () => new class { function n() { return 6; } })->n(), "\n";
--EXPECTF--
24789Child
6 Special
2 1
3628800
1,4,9
42
1222
56
