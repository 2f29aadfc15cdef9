--TEST--
Arrays and VM stacks that have shrunk give their room back, and keep their contents
--FILE--
<?php
$ways = [
    'unset' => function (&$rows) { $rows = array_flip($rows); for ($i = 1; $i < 19999; $i++) unset($rows["key $i"]); },
    'array_pop' => function (&$rows) { while (count($rows) > 2) array_pop($rows); },
    'array_shift' => function (&$rows) { while (count($rows) > 2) array_shift($rows); },
    'unset in a list' => function (&$rows) { for ($i = 1; $i < 19999; $i++) unset($rows[$i]); },
];
foreach ($ways as $way => $shrink) {
    $rows = null;
    $before = memory_get_usage();
    for ($rows = [], $i = 0; $i < 20000; $i++) $rows[] = "key $i";
    $shrink($rows);
    echo $way, memory_get_usage() - $before < 20000 ? ": given back\n" : ": kept\n";
}
echo json_encode([key($rows), current($rows), array_key_last($rows), end($rows)]), "\n";

function descend(int $depth): int { return $depth === 0 ? 0 : 1 + descend($depth - 1); }
$before = memory_get_usage();
for ($fibers = [], $i = 0; $i < 20; $i++) ($fibers[] = new Fiber(function () { descend(3000); Fiber::suspend(); }))->start();
echo memory_get_usage() - $before < 1 << 20 ? "parked: small\n" : "parked: large\n";
--EXPECT--
unset: given back
array_pop: given back
array_shift: given back
unset in a list: given back
[0,"key 0",19999,"key 19999"]
parked: small
