--TEST--
Secure numbers cover their range and no more
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
$seen = [];
for ($i = 0; $i < 500; $i++) $seen[random_int(-1, 1)] = true;
ksort($seen);
show(array_keys($seen), random_int(7, 7), strlen(random_bytes(300)), random_bytes(16) === random_bytes(16));
show(uniqid() < uniqid(), strlen(uniqid('id')), strlen(uniqid('', true)));
refused(fn() => random_bytes(0));
--EXPECT--
[[-1,0,1],7,300,false]
[true,15,23]
ValueError: random_bytes(): Argument #1 ($length) must be greater than 0
