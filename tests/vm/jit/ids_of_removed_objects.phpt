--TEST--
Objects, closures and generators that are never allocated still take the ids that PHP gives
--FILE--
<?php
final class Pair {
    function __construct(public int $left, public int $right) {}
    function swapped(): Pair { return new Pair($this->right, $this->left); }
}
function pairs(int $count) { for ($i = 0; $i < $count; $i++) yield new Pair($i, 1)->swapped(); }
function mapped(Generator $items, Closure $map) { foreach ($items as $item) yield $map($item); }
function ids(int $count, int $shown): int {
    $sum = 0;
    foreach (mapped(pairs($count), fn ($pair) => $pair->swapped()) as $pair) {
        $left = fn () => $pair->left;
        $sum = ($sum * 31 + spl_object_id($pair) + $left()) % 1000003;
        if ($pair->left === $shown) var_dump($pair, spl_object_id($left), new stdClass());
    }
    return $sum;
}
for ($sum = $i = 0; $i < 200; $i++) $sum += ids(5, -1);
echo $sum, ' ', ids(2000, 1501), "\n";
echo implode(' ', array_map(spl_object_id(...), array_map(fn () => new stdClass(), range(1, 12)))), "\n";
--EXPECT--
126886738 object(Pair)#10 (2) {
  ["left"]=>
  int(1501)
  ["right"]=>
  int(1)
}
int(9)
object(stdClass)#2 (0) {
}
160904
4 3 1 5 6 7 2 8 11 12 13 14
