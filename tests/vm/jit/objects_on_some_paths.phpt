--TEST--
An object that only some rounds of a loop replace keeps its fields and its id
--FILE--
<?php
final class Point {
    public function __construct(public int $x, public int $y) {}
    public function plus(Point $other): Point { return new Point($this->x + $other->x, $this->y + $other->y); }
}
function walk(int $steps): string {
    $at = new Point(0, 0);
    $ids = 0;
    for ($i = 0; $i < $steps; $i++) {
        if ($i % 7 === 0) continue;
        $step = new Point($i % 5, $i % 3);
        if ($step->x > 3) continue;
        $at = $at->plus($step);
        if ($i % 500 === 1) $ids += spl_object_id($at) * 10 + spl_object_id($step);
    }
    return "$at->x $at->y $step->x $ids " . spl_object_id($at) . ' ' . spl_object_id(new stdClass());
}
foreach ([5, 3000, 20001] as $steps) echo walk($steps), "\n";
--EXPECT--
6 3 4 32 1 3
3087 2058 4 127 2 1
20572 13717 0 768 3 2
