--TEST--
A class type that has passed many times still refuses another class
--FILE--
<?php
interface Shape {}
class Round implements Shape, Countable { function count(): int { return 1; } }
class Plain implements Shape {}
function take((Shape&Countable)|null $shape) { return 1; }
$accepted = 0;
for ($i = 0; $i < 1000; $i++) {
    try { $accepted += take($i < 900 ? new Round : ($i % 2 ? null : new Plain)); } catch (TypeError) {}
}
echo $accepted, "\n";
--EXPECT--
950
