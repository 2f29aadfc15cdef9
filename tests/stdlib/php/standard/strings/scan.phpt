--TEST--
sscanf returns a list or fills variables
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
show(sscanf('age: 25 name: Bob', 'age: %d name: %s'), sscanf('0x1f 017 -2.5e2', '%i %i %f'), sscanf('ab12', '%[a-z]%n%d'));
show(sscanf('1 2', '%2$d %1$d', $first, $second), $first, $second, sscanf('', '%d'), sscanf('x', '%d %d'));
refused(fn() => sscanf('a', '%[a'));
refused(fn() => sscanf('a', '%d %d', $only));
--EXPECT--
[[25,"Bob"],[31,15,-250.0],["ab",2,12]]
[2,2,1,null,[null,null]]
ValueError: Unmatched [ in format string
ValueError: Different numbers of variable names and field specifiers
