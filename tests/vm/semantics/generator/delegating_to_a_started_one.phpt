--TEST--
A generator that is delegated to loses no value when it delegates to one that has started
--FILE--
<?php
function numbers() { yield 1; yield 2; yield 3; }
function prefixed(string $first, Generator $rest) { yield $first; yield from $rest; }
$started = numbers();
$started->current();
echo implode(' ', iterator_to_array(prefixed('a', prefixed('b', $started)), false)), "\n";
--EXPECT--
a b 1 2 3
