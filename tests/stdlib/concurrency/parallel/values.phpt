--TEST--
Arguments, captured variables and results are copies that keep their shape
--FILE--
<?php
use function Minphp\parallel;
enum Suit: string { case Hearts = 'H'; }
class Base { private int $secret = 1; function secret() { return $this->secret; } function hide($n) { $this->secret = $n; } }
#[AllowDynamicProperties]
class Node extends Base { public ?Node $next = null; public int $count = 0; public int $unset; function __construct(public readonly string $name = '') {} }
$same = fn ($value) => parallel(fn ($given) => $given, $value);

$gapped = [5 => 'a', 9 => 'b'];
unset($gapped[9]);
$plain = [null, true, false, PHP_INT_MIN, -0.0, INF, "a\0b", '', [], ['k' => [1, 2], 7 => 1], Suit::Hearts, $gapped];
var_dump($same($plain) === $plain, parallel(function () use ($gapped) { $gapped[] = 'c'; return array_keys($gapped); }));

$node = new Node('ring');
$node->next = $node;
$node->hide(7);
$node->{'12'} = 'dynamic';
[$first, $second] = $same([$node, $node]);
var_dump($first !== $node, $first === $second, $first->next === $first, $first->secret(), $first->{'12'}, isset($first->unset));
parallel(function () use ($node) { $node->count = 5; });
var_dump($node->count);

$pair = ['node' => $node, 'count' => &$node->count];
$copy = $same($pair);
$copy['count'] = 3;
try {
    $copy['count'] = 'text';
} catch (TypeError $error) {
    echo $copy['node']->count, ' ', $node->count, ' ', $error->getMessage(), "\n";
}

$storage = new SplObjectStorage();
$storage[$node] = new DateTimeImmutable('2020-02-03 04:05:06 Asia/Tokyo');
[$key, $storage, $list] = $same([$node, $storage, new ArrayObject([1, 2])]);
echo $storage[$key]->format('c e'), ' ', count($list), "\n";

for ($long = null, $i = 0; $i < 30000; $i++) {
    $link = new Node();
    $link->next = $long;
    $long = $link;
}
echo parallel(function ($link) { for ($n = 0; $link; $link = $link->next) $n++; return $n; }, $long), "\n";
for ($wide = [1], $i = 0; $i < 60; $i++) $wide = [$wide, $wide];
echo count($same($wide)), "\n";
echo parallel(fn ($a, $b) => "$a$b", b: 2, a: 1), "\n";
--EXPECTF--
bool(true)
array(2) {
  [0]=>
  int(5)
  [1]=>
  int(10)
}
bool(true)
bool(true)
bool(true)
int(7)
string(7) "dynamic"
bool(false)
int(0)
3 0 Cannot assign string to reference held by property Node::$count of type int
2020-02-03T04:05:06+09:00 Asia/Tokyo 2
30000
2
12
