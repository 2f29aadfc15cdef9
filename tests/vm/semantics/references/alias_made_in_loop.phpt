--TEST--
A variable that becomes a reference in a hot loop is written through
--FILE--
<?php
function run() {
    [$x, $y] = [0, 0];
    for ($i = 0; $i < 3000; $i++) {
        if ($i === 1000) $y = &$x;
        if ($i === 2000) { unset($y); $y = 0.5; }
        $x += 1;
        $y += 2;
    }
    return "$x $y";
}
echo run(), "\n";
--EXPECT--
5000 2000.5
