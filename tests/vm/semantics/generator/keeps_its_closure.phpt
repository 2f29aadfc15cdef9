--TEST--
A generator keeps its closure's captured values until it is gone
--FILE--
<?php
class Noisy { function __construct(public int $id) {} function __destruct() { echo "~$this->id "; } }
function start(int $id): Generator {
    $noisy = new Noisy($id);
    return (function () use ($noisy) { static $n = 0; $id = $noisy->id; unset($noisy); yield $id + $n++; return $id; })();
}
for ($i = 0; $i < 3; $i++) {
    $generator = start($i);
    echo $generator->current(), ' ';
    $generator->next();
    echo 'r', $generator->getReturn(), ' ';
    unset($generator);
    echo "\n";
}
--EXPECT--
0 r0 ~0 
1 r1 ~1 
2 r2 ~2 
