--TEST--
Named arguments skip defaults, and unknown ones reach a variadic
--FILE--
<?php
function box($width = 1, $height = 2, $depth = 3, ...$more) { return "$width $height $depth " . json_encode($more); }
for ($i = 0; $i < 500; $i++) $last = box(depth: $i, width: 7);
echo $last, "\n", box(...[4, 'depth' => 6], colour: 'red'), "\n";
try { box(1, width: 2); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
7 2 499 []
4 2 6 {"colour":"red"}
Named parameter $width overwrites previous argument
