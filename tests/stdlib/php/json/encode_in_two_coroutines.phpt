--TEST--
an object that a waiting coroutine is encoding is no cycle for another
--FILE--
<?php
class Slow implements JsonSerializable {
    function jsonSerialize(): mixed { usleep(1000); return 'done'; }
}
$shared = [new Slow];
for ($i = 0; $i < 2; $i++) go(function () use ($shared) { echo json_encode($shared), "\n"; });
--EXPECT--
["done"]
["done"]
