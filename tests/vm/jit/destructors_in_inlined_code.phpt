--TEST--
Destructors and finally blocks run in PHP's order inside inlined calls and fused generators
--FILE--
<?php
class Plain { function __construct(public string $name) {} }
class Loud extends Plain {
    function __destruct() { echo $this->name, ' in ', debug_backtrace()[1]['function'] ?? 'main', "\n"; }
}
final class Box { function __construct(public object $first, public object $second) {} }
function make(string $name, bool $is_loud): Plain { return $is_loud ? new Loud($name) : new Plain($name); }
function use_up(Plain $argument, bool $is_loud): int {
    $box = new Box(make('first', $is_loud), make('second', $is_loud));
    $local = make('local', $is_loud);
    return 1;
}
function source(bool $is_loud) {
    $held = make('held by source', $is_loud);
    try {
        for ($i = 0;; $i++) yield make("item $i", $is_loud);
    } finally {
        if ($is_loud) echo "finally\n";
    }
}
function stage(Generator $items, bool $is_loud) {
    $held = make('held by stage', $is_loud);
    foreach ($items as $item) yield use_up(make('argument', $is_loud), $is_loud);
}
function consume(bool $is_loud): void {
    $sum = 0;
    foreach (stage(source($is_loud), $is_loud) as $one) {
        if (($sum += $one) === 2) break;
    }
    if ($is_loud) echo "after the loop\n";
}
for ($i = 0; $i <= 500; $i++) consume($i === 500);
--EXPECT--
argument in stage
first in stage
second in stage
local in stage
item 0 in stage
argument in stage
first in stage
second in stage
local in stage
held by stage in consume
finally
held by source in consume
item 1 in consume
after the loop
