--TEST--
Frames, generators and fibers that wait in evicted machine code go on
--INI--
memory_limit=8M
--FILE--
<?php
// A request that does not fit has machine code dropped, along with this garbage.
function press(): void {
    $garbage = new stdClass();
    $garbage->self = [$garbage, str_repeat('x', 5 << 20)];
    gc_collect_cycles();
    unset($garbage);
    str_repeat('y', 4 << 20);
}
function numbers(): Generator { for ($i = 1;; $i++) { if ($i % 700 === 0) press(); yield $i; } }
function delegating(): Generator { yield from numbers(); }
function wait_in_callback(): int { return array_sum(array_map(fn ($step) => Fiber::suspend($step), [1])); }
function deep(int $depth, Closure $then): int { return $depth === 0 ? $then() : deep($depth - 1, $then) + 0; }
class Pressing { function __destruct() { press(); } }
function leaving(int $i): int { $guard = $i % 900 === 0 ? new Pressing() : null; return 1; }

$fiber = new Fiber(function () { for ($total = 0;;) $GLOBALS['resumed'] = $total += deep(3, wait_in_callback(...)); });
$fiber->start();
$left = $sum = 0;
foreach (delegating() as $i) {
    $fiber->resume(1);
    $left += leaving($i);
    $sum += deep(5, function () use ($i) { if ($i % 500 === 0) press(); return $i; });
    if ($i === 3000) break;
}
echo "$resumed $left $sum\n";
--EXPECT--
3000 3000 4501500
