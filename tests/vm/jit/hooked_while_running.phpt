--TEST--
A class that is declared during a loop adds hooks to a property that the loop reads and writes
--FILE--
<?php
class Counter { public int $count = 0; function bump(): int { $this->count = $this->count + 1; return $this->count; } }
class Left extends Counter {}
class Right extends Counter {}
function declare_capped(): Counter {
    class Capped extends Counter { public int $count = 0 { get => $this->count + 100; set => min($value, 7); } }
    return new Capped();
}
function total(array $counters): int {
    for ($sum = $i = 0; $i < 3000; $i++) {
        if ($i === 2000) $counters[1] = declare_capped();
        $sum += $counters[$i % 3]->bump();
    }
    return $sum;
}
echo total([new Counter(), new Left(), new Right()]), "\n";
--EXPECT--
1259409
