--TEST--
One call site serves closures, names, methods and invokable objects
--FILE--
<?php
class Twice { function __invoke($x) { return 2 * $x; } static function negate($x) { return -$x; } function same($x) { return $x; } }
$callees = [fn($x) => $x + 1, 'abs', new Twice, 'Twice::negate', [new Twice, 'same'], intval(...)];
$sum = 0;
for ($i = 0; $i < 3000; $i++) $sum += $callees[intdiv($i, 100) % 6]($i);
echo $sum, "\n";
--EXPECT--
3674250
