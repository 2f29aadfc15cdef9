--TEST--
A comparison that was hot on integers is right for other types
--FILE--
<?php
function all($a, $b) { return (int) ($a < $b) . (int) ($a <= $b) . (int) ($a == $b) . (int) ($a === $b) . (int) !($a > $b) . ($a <=> $b); }
for ($i = 0; $i < 1000; $i++) all($i, 500);
foreach ([[1, 1.0], [NAN, 1.0], [1.0, NAN], ['10', '9'], ['10', '9a'], [0, 'a'], [null, false], ['1e1', '10'], [[1, 2], [1, 3]]] as [$a, $b]) echo all($a, $b), "\n";
--EXPECT--
011010
000011
000011
000001
11001-1
11001-1
011010
011010
11001-1
