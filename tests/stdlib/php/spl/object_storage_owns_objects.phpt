--TEST--
An SplObjectStorage holds one count of each object, by id or by getHash()
--FILE--
<?php
class Noisy { public $link; function __construct(public $name) {} function __destruct() { echo "~$this->name "; } }
class ByName extends SplObjectStorage { function getHash($object): string { return $object->name; } }
foreach (['SplObjectStorage', 'ByName'] as $class) {
    $storage = new $class;
    $storage[$first = new Noisy('1')] = new Noisy('info');
    $storage[new Noisy('b')] = null;
    $storage[$first] = 'again';
    $copy = clone $storage;
    echo $copy[$first], " ";
    unset($storage[$first], $first);
    echo count($storage), count($copy), ' ';
    $copy = null;
    echo "| ";
    $storage = null;
    echo "| ";

    $storage = new $class;
    $storage[$member = new Noisy('cycle')] = [$storage];
    $member->link = $storage;
    $storage = $member = null;
    echo "| ";
    gc_collect_cycles();
    echo "\n";
}
--EXPECT--
~info again 12 ~1 | ~b | | ~cycle 
~info again 12 ~1 | ~b | | ~cycle 
