--TEST--
Searches stay right in text where nearly every place almost matches
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$run = str_repeat('a', 3000);
$needle = "{$run}b$run";
$text = str_repeat('a', 40000) . 'b' . str_repeat('a', 50000);
show(strpos($text, $needle), strrpos($text, $needle), stripos($text, strtoupper($needle)), strripos($text, strtoupper($needle)));
show(strpos($text, "{$run}c$run"), strripos($text, "{$run}c$run"));
--EXPECT--
[37000,37000,37000,37000]
[false,false]
