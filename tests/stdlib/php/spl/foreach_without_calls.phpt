--TEST--
foreach over heaps, fixed arrays, storages and outer iterators agrees with their methods
--FILE--
<?php
function show(iterable $items) {
    foreach ($items as $key => $item) echo json_encode($key), '=', json_encode($item), ' ';
    echo "\n";
}
class Doubled extends SplMinHeap { function current(): mixed { return 2 * parent::current(); } }
foreach ([new SplMinHeap, new Doubled] as $heap) {
    foreach ([3, 1, 2] as $number) $heap->insert($number);
    show($heap);
    echo count($heap), "\n";
}
$queue = new SplPriorityQueue;
$queue->setExtractFlags(SplPriorityQueue::EXTR_BOTH);
foreach ([[1.5, 'b'], [1.5, 'a'], [2, 'a'], [0.5, 'z']] as $index => $priority) $queue->insert($index, $priority);
$top = $queue->top();
$top['data'] = 'changed';
show($queue);

$fixed = SplFixedArray::fromArray([1, 2, 3, 4]);
foreach ($fixed as $index => $number) {
    echo $number, ' ', spl_object_id(new stdClass), ' ';
    $fixed->setSize(2);
}
echo "\n";

$storage = new SplObjectStorage;
foreach (['a', 'b'] as $name) $storage[(object) ['name' => $name]] = strtoupper($name);
foreach ($storage as $index => $object) echo $index, $object->name, $storage->getInfo(), ' ';
var_dump($storage->valid());

class Shouting extends LimitIterator { function current(): mixed { return strtoupper(parent::current()); } }
class Renumbered extends IteratorIterator { function key(): mixed { return 10 + parent::key(); } }
class Short extends IteratorIterator { function valid(): bool { return parent::valid() && $this->key() < 1; } }
$letters = fn () => new ArrayIterator(['a', 'b', 'c', 'd']);
show(new Shouting($letters(), 1, 2));
show(new Renumbered($letters()));
show(new Short($letters()));
show(new NoRewindIterator($letters()));

function failing() { yield 1; throw new Exception; }
try {
    show(new LimitIterator(failing()));
} catch (Exception $e) {
    echo implode(' ', array_column($e->getTrace(), 'function')), "\n";
}

class Announced extends RecursiveArrayIterator {
    function __construct($array, $flags = 0) { echo "made "; parent::__construct($array, $flags); }
}
class Quiet extends RecursiveArrayIterator {}
show(new RecursiveIteratorIterator(new Announced([1, [2, [3]]])));
$children = (new Quiet([[1]], RecursiveArrayIterator::CHILD_ARRAYS_ONLY))->getChildren();
echo get_class($children), $children->getFlags(), count($children), "\n";

function keyed() { yield 1 => 'a'; yield '0' => 'b'; yield 1 => 'c'; yield 'k' => 'd'; yield true => 'e'; }
echo json_encode([iterator_to_array(keyed()), iterator_to_array(keyed(), false), iterator_count(keyed())]), "\n";
--EXPECT--
2=1 1=2 0=3 
0
2=2 1=4 0=6 
0
3={"data":2,"priority":[2,"a"]} 2={"data":0,"priority":[1.5,"b"]} 1={"data":1,"priority":[1.5,"a"]} 0={"data":3,"priority":[0.5,"z"]} 
1 5 2 5 
0aA 1bB bool(false)
1="B" 2="C" 
10="a" 11="b" 12="c" 13="d" 
0="a" 
0="a" 1="b" 2="c" 3="d" 
0=1 failing next show
made 0=1 made 0=2 made 0=3 
Quiet41
[{"1":"e","0":"b","k":"d"},["a","b","c","d","e"],5]
