--TEST--
Variables that a loop keeps in registers survive overflow, references, calls and exceptions
--FILE--
<?php
function grow(int $rounds) {
    $a = 1; $b = 0; $f = 0.5;
    for ($i = 0; $i < $rounds; $i++) {
        $b += $i & 3;
        $f = $f * 0.5 + 1;
        if ($i > $rounds - 70) $a *= 2;
    }
    return [$a, $b, $f];
}
function change(&$x) { $x = -5; }
function interrupted() {
    $sum = 0; $step = 1;
    for ($i = 0; $i < 5000; $i++) {
        $sum += $step;
        if ($i === 4000) change($step);
        if ($i === 4500) extract(['sum' => 0.5]);
        try { $sum += intdiv(10, 4900 - $i); } catch (DivisionByZeroError) { $step = '2'; }
    }
    return $sum;
}
function counting() {
    for ($i = $n = 0; $i < 4000; $i++) { $n += 3; if ($i % 1000 === 999) $n += yield $n; }
    return $n;
}
var_dump(grow(5000), interrupted());
for ($g = counting(); $g->valid(); $g->send(0.25)) echo $g->current(), "\n";
function bump() { $GLOBALS['top'] += 1000; }
for ($top = $k = 0; $k < 5000; $k++) { $top++; if ($k % 2000 === 1999) bump(); }
echo $top, "\n";
--EXPECT--
array(3) {
  [0]=>
  float(5.902958103587057E+20)
  [1]=>
  int(7500)
  [2]=>
  float(2)
}
float(-1801.5)
3000
6000.25
9000.5
12000.75
7000
