--TEST--
A case cannot be changed, cloned or made
--FILE--
<?php
enum Level: int { case Low = 1; }
$low = Level::Low;
foreach ([fn() => $low->value = 2, fn() => $low->other = 2, fn() => clone $low, fn() => new Level] as $attempt) {
    try { $attempt(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
Cannot modify readonly property Level::$value
Cannot create dynamic property Level::$other
Trying to clone an uncloneable object of class Level
Cannot instantiate enum Level
