--TEST--
A tree is walked in each order, to a chosen depth
--FILE--
<?php
$tree = ['a' => ['b' => 1, 'c' => ['d' => 2]], 'e' => [], 'f' => 3];
foreach ([0, 1, 2] as $mode) {
    foreach ([-1, 1] as $depth) {
        $walk = new RecursiveIteratorIterator(new RecursiveArrayIterator($tree), $mode);
        $walk->setMaxDepth($depth);
        foreach ($walk as $key => $value) echo $key, $walk->getDepth(), ' ';
        echo "\n";
    }
}
--EXPECT--
b1 d2 f0 
b1 f0 
a0 b1 c1 d2 e0 f0 
a0 b1 c1 e0 f0 
b1 d2 c1 a0 e0 f0 
b1 c1 a0 e0 f0
