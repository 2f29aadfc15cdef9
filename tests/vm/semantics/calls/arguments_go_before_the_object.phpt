--TEST--
A call releases its arguments before its object, for a built-in method too
--FILE--
<?php
class Noisy { function __destruct() { echo "argument "; } }
class Storage extends SplObjectStorage {
    function own(object $ignored): int { return 0; }
    function __destruct() { echo "object\n"; }
}
for ($round = 0; $round < 4; $round++) {
    $found = (new Storage)->offsetExists(new Noisy);
    $zero = (new Storage)->own(new Noisy);
}
--EXPECT--
argument object
argument object
argument object
argument object
argument object
argument object
argument object
argument object
