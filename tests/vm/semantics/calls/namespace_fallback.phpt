--TEST--
A namespace's own function beats a built-in that is usually an instruction
--FILE--
<?php
namespace App;
function count($value) { return -1; }
function measure(array $list) { return count($list) + \count($list) + strlen('abc'); }
$sum = 0;
for ($i = 0; $i < 1000; $i++) $sum += measure([1, 2]);
echo $sum, "\n";
--EXPECT--
4000
