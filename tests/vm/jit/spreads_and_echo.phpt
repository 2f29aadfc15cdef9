--TEST--
Spreads and echo in hot loops
--FILE--
<?php
class Noisy {
  function __construct(public int $n = 0, public $tag = 'none') {}
  function __destruct() { if ($this->n % 997 === 0) echo "[gone $this->n $this->tag]"; }
}
function add($a, $b = 10, $c = 100) { return $a + $b + $c; }
function forward(...$values) { return add(...$values); }
function prefixed($first, ...$values) { return add($first, ...$values); }
function pair($i) { return [new Noisy($i), $i]; }
function second(Noisy $noisy, int|float $i): float { return $noisy->n + $i; }
function bump(&$x) { return ++$x; }
$sum = 0;
$lists = [[1], [1, 2], [1, 2, 3], ['b' => 5, 'a' => 7], [3 => 1, 1 => 2]];
$shared = 4;
$with_reference = [&$shared, 2];
for ($i = 0; $i < 3000; $i++) {
  $sum += forward($i) + forward($i, 2) + prefixed($i, 1, 2) + add(...$lists[$i % ($i < 2500 ? 3 : 5)]);
  $sum += second(...pair($i)) + call_user_func_array('add', [$i, 1]) + add(...[$i], ...[2]) + add(...$with_reference);
  $sum += (new Noisy(...[$i, 'spread']))->n;
  $counter = [$i];
  $sum += bump(...$counter) + $counter[0];
}
echo "\n$sum\n";

function print_all(int $count) {
  for ($i = -5; $i < $count; $i++) {
    echo $i, $i % 1000 === 999 ? 0.5 : ',', '';
  }
  echo PHP_INT_MIN;
}
ob_start();
print_all(20000);
echo md5(ob_get_clean()), "\n";
$chunks = 0;
ob_start(function ($text) use (&$chunks) { $chunks++; return ''; }, 64);
print_all(20000);
ob_end_flush();
echo $chunks, "\n";

$text = 'abc';
$found = '';
for ($i = 0; $i < 3000; $i++) $found = $text[-1] . ($i === 2999 ? ($text[-4] ?? '?') : $text[-3]);
echo $found, "\n";
--EXPECT--
[gone 0 none][gone 0 spread][gone 997 none][gone 997 spread][gone 1994 none][gone 1994 spread][gone 2991 none][gone 2991 spread]
46789871
21f987ab5ad43301210d73b57b99aa7b
1663
c?
