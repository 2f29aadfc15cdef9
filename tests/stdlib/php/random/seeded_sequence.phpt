--TEST--
A seed gives the numbers that it gives on PHP
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
mt_srand(42);
show(mt_rand(), rand(), mt_rand(1, 100), rand(100, 1), mt_rand(0, 1 << 40), mt_rand(PHP_INT_MIN, PHP_INT_MAX), str_shuffle('abcdefgh'));
for ($i = 0; $i < 2000; $i++) $last = mt_rand(0, 3 << 30);
show($last);
refused(fn() => mt_rand(2, 1));
--EXPECT--
[804318771,1710563033,77,15,308073486998,1786570144164720316,"dbhcfeag"]
[310089820]
ValueError: mt_rand(): Argument #2 ($max) must be greater than or equal to argument #1 ($min)
