--TEST--
A value that one coroutine is walking is no recursion for another
--FILE--
<?php
class Slow implements JsonSerializable {
    function __debugInfo() { usleep(1); return []; }
    function jsonSerialize(): mixed { usleep(1); return 1; }
    function __toString() { usleep(1); return 'slow'; }
}
$shared = [[new Slow()]];
foreach ([fn () => print_r($shared, true), fn () => json_encode($shared), fn () => $shared == [['slow']]] as $walk) {
    $alone = $walk();
    $group = new Minphp\TaskGroup();
    for ($i = 0; $i < 2; $i++) $group->go(fn () => $walk() === $alone ? 'same' : 'different');
    echo implode(' ', $group->wait()), "\n";
}
--EXPECT--
same same
same same
same same
