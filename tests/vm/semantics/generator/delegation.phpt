--TEST--
yield from passes values and results through any depth
--FILE--
<?php
function tree(int $depth) {
    if ($depth === 0) { yield from [1, 2]; return 1; }
    return (yield from tree($depth - 1)) + (yield from tree($depth - 1));
}
$tree = tree(9);
$sum = 0;
foreach ($tree as $key => $value) $sum += $key + $value;
echo $sum, ' ', $tree->getReturn(), "\n";
--EXPECT--
2048 512
