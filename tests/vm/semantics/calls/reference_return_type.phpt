--TEST--
A value returned by reference is checked again after finally
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
function &count_up(): int { $n = 0; try { return $n; } finally { $n = 'text'; } }
attempt(fn() => count_up());
--EXPECT--
TypeError: count_up(): Return value must be of type int, string returned
