--TEST--
Each search agrees with trying every place, at every size around a block
--FILE--
<?php
mt_srand(5);
$agreed = 0;
for ($round = 0; $round < 300; $round++) {
    $text = '';
    for ($size = mt_rand(0, 100); $size > 0; $size--) $text .= 'aab'[mt_rand(0, 2)];
    $needle = substr(strrev($text) . 'ab', 0, mt_rand(1, 7));
    $places = array_filter(range(0, strlen($text)), fn($at) => substr($text, $at, strlen($needle)) === $needle);
    $first = $places ? min($places) : false;
    $last = $places ? max($places) : false;
    $upper = strtoupper($needle);
    $agreed += [strpos($text, $needle), stripos($text, $upper), strrpos($text, $needle), strripos($text, $upper)]
        === [$first, $first, $last, $last];
}
echo $agreed;
--EXPECT--
300
