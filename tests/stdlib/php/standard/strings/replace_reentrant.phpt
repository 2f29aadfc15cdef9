--TEST--
A conversion that empties the arrays of a replacement does not disturb it
--FILE--
<?php
class Wiper {
    function __toString(): string { $GLOBALS['pairs'] = $GLOBALS['subjects'] = []; return 'w'; }
}
$pairs = ['a' => new Wiper, 'b' => str_repeat('x', 2)];
echo strtr('abab', $pairs), "\n";
$subjects = [new Wiper, str_repeat('w', 2)];
echo implode(',', str_replace('w', 'v', $subjects)), "\n";
--EXPECT--
wxxwxx
v,vv
