--TEST--
strict_types still widens an integer, and refuses the rest
--FILE--
<?php
declare(strict_types=1);
function half(float $number): float { return $number / 2; }
function length($text): int { return $text === 'bad' ? '3' : strlen($text); }
for ($i = 0; $i < 1000; $i++) $last = half($i) + length('ab');
var_dump($last);
foreach ([12, 'bad'] as $text) {
    try { length($text); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
float(501.5)
strlen(): Argument #1 ($string) must be of type string, int given
length(): Return value must be of type int, string returned
