--TEST--
iterator_to_array, iterator_count and iterator_apply
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
function pairs() { yield 'a' => 1; yield 'a' => 2; yield '7' => 3; }
var_dump(iterator_to_array(pairs()));
echo json_encode([iterator_to_array(pairs(), false), iterator_to_array(['k' => 1], false), iterator_count(pairs())]), "\n";
$pairs = pairs();
var_dump(iterator_apply($pairs, fn($it) => $it->current() < 2, [$pairs]));
attempt(fn() => iterator_to_array((function () { yield [] => 1; })()));
--EXPECT--
array(2) {
  ["a"]=>
  int(2)
  [7]=>
  int(3)
}
[[1,2,3],[1],3]
int(2)
TypeError: Cannot access offset of type array on array
