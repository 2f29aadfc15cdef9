--TEST--
A class that is declared during a loop overrides a method that the loop has inlined
--FILE--
<?php
class Shape { function sides(): int { return 3; } function twice(): int { return 2 * $this->sides(); } }
function declare_square(): Shape {
    class Square extends Shape { function sides(): int { return 4; } }
    return new Square();
}
class Holder { public Shape $shape; }
function total(Holder $holder, int $rounds, int $change_at): int {
    for ($sum = $i = 0; $i < $rounds; $i++) {
        if ($i === $change_at) $holder->shape = declare_square();
        $sum += $holder->shape->twice();
    }
    return $sum;
}
function waiting(Holder $holder): Generator { for (;;) yield $holder->shape->twice(); }

$holder = new Holder();
$holder->shape = new Shape();
$generator = waiting($holder);
for ($i = 0; $i < 1000; $i++) $generator->next();
$fiber = new Fiber(function () use ($holder) { for (;;) Fiber::suspend($holder->shape->twice()); });
for ($fiber->start(), $i = 0; $i < 1000; $i++) $fiber->resume();

echo total($holder, 3000, 2000), "\n";
$generator->next();
echo $generator->current(), ' ', $fiber->resume(), "\n";
--EXPECT--
20000
8 8
