--TEST--
Deep and mutual recursion cross stack segments and come back
--FILE--
<?php
function depth(int $n): int { return $n === 0 ? 0 : 1 + depth($n - 1); }
function even(int $n): bool { return $n === 0 || odd($n - 1); }
function odd(int $n): bool { return $n !== 0 && even($n - 1); }
function fib(int $n): int { return $n < 2 ? $n : fib($n - 1) + fib($n - 2); }
echo depth(20000), ' ', depth(10), ' ', json_encode(even(10001)), ' ', fib(18), "\n";
--EXPECT--
20000 10 false 2584
