--TEST--
A generator drops the value that it yielded last when it yields the next
--FILE--
<?php
class Noisy {
    public function __construct(public string $name) {}
    public function __destruct() {
        echo "~$this->name ";
        if ($this->name === 'angry') throw new Exception('thrown');
    }
}
function items(array $names): Generator {
    foreach ($names as $name) yield new Noisy("key of $name") => new Noisy($name);
    yield from [];
    yield from [[new Noisy('listed')], 2];
}
foreach ([['a', 'b', 'c', 'd'], ['e', 'f', 'angry']] as $names) {
    try {
        for ($items = items($names); $items->valid(); $items->next()) echo '| ';
    } catch (Exception $exception) {
        echo $exception->getMessage(), ' ';
    }
    $items = $exception = null;
    echo "\n";
}
--EXPECT--
| ~a ~key of a | ~b ~key of b | ~c ~key of c | ~d ~key of d | | ~listed 
| ~e ~key of e | ~f ~key of f | ~angry ~key of angry thrown ~listed 
