--TEST--
Values go both ways, and keys go on from the largest integer
--FILE--
<?php
function averages() {
    [$sum, $count] = [0, 0];
    while (($value = yield $count ? $sum / $count : 0) !== null) { $sum += $value; $count++; }
    yield 5000 => 'a';
    yield 'b';
    return $count;
}
$averages = averages();
for ($i = 1; $i <= 2000; $i++) $last = $averages->send($i);
echo $last, ' ', $averages->key(), ' ', $averages->send(null);
$averages->next();
echo ' ', $averages->key();
$averages->next();
echo ' ', $averages->getReturn(), "\n";
--EXPECT--
1000.5 2000 a 5001 2000
