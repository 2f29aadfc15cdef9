--TEST--
Elements of built-in containers through [], with and without a subclass's overrides
--FILE--
<?php
class Noisy { function __construct(public $name) {} function __destruct() { echo "~$this->name "; } }
class LoudArray extends SplFixedArray {
    function offsetGet($index): mixed { echo "get "; return parent::offsetGet($index); }
}
class LoudQueue extends SplQueue {
    function offsetSet($index, $value): void { echo "set "; parent::offsetSet($index, $value); }
}
class Shy extends ArrayObject { function offsetExists($key): bool { return false; } }
class Plain extends SplStack {}
function attempt(callable $action) {
    try { echo json_encode($action()), "\n"; } catch (Throwable $e) { echo get_class($e), ': ', $e->getMessage(), "\n"; }
}

foreach ([new SplFixedArray(2), new LoudArray(2), new ArrayObject([0, 0]), new ArrayIterator([0, 0])] as $box) {
    $box[0] = PHP_INT_MAX;
    $box["1"] = 1.5;
    $box[0] += 1;
    $box[1] -= 2;
    [$first, $second] = $box;
    echo json_encode([$first, $second, $box[5] ?? 'none', $box[1] = 7, $box[1] += 1]), "\n";
    $box[0] = new Noisy('old');
    $box[0] = 'new';
    echo "after\n";
}
attempt(fn () => (new SplFixedArray(1))[1]);
attempt(function () { $fixed = new SplFixedArray(1); $fixed[] = 1; });

foreach ([new SplQueue, new LoudQueue, new Plain] as $list) {
    $list[] = 'a';
    $list[] = null;
    $list[] = 'c';
    $list[0] = 'first';
    echo json_encode([$list[0], $list[2], isset($list[1]), isset($list[3]), isset($list[-1]), empty($list[1])]), "\n";
    attempt(fn () => $list[3]);
    attempt(fn () => $list[3] = 1);
}

$source = ['a' => 1, 'list' => []];
$object = new ArrayObject($source);
$object['a'] += 1;
$object['list'][] = 2;
$object[] = 3;
$object['7'] = 4;
$object[] = 5;
echo json_encode([$source, $object, (new Shy($source))['a'] ?? 'hidden']), "\n";
attempt(fn () => $object->uasort(function () use ($object) { $object['a'] = 0; }));

set_error_handler(function ($level, $message) { echo $message, "\n"; });
$object['b'] = $undefined;
var_dump($object['b']);

// The destructor of what is overwritten may drop the container.
$holder = new SplFixedArray(1);
$holder[0] = new class { function __destruct() { $GLOBALS['holder'] = 'gone'; } };
$holder[0] = 1;
echo $holder, "\n";
--EXPECT--
[9.223372036854776e+18,-0.5,"none",7,8]
~old after
get get get get get [9.223372036854776e+18,-0.5,"none",7,8]
~old after
[9.223372036854776e+18,-0.5,"none",7,8]
~old after
[9.223372036854776e+18,-0.5,"none",7,8]
~old after
OutOfBoundsException: Index invalid or out of range
Error: [] operator not supported for SplFixedArray
["first","c",true,false,false,true]
OutOfRangeException: SplDoublyLinkedList::offsetGet(): Argument #1 ($index) is out of range
OutOfRangeException: SplDoublyLinkedList::offsetSet(): Argument #1 ($index) is out of range
set set set set ["first","c",true,false,false,true]
OutOfRangeException: SplDoublyLinkedList::offsetGet(): Argument #1 ($index) is out of range
set OutOfRangeException: SplDoublyLinkedList::offsetSet(): Argument #1 ($index) is out of range
["first","a",true,false,false,true]
OutOfRangeException: SplDoublyLinkedList::offsetGet(): Argument #1 ($index) is out of range
OutOfRangeException: SplDoublyLinkedList::offsetSet(): Argument #1 ($index) is out of range
[{"a":1,"list":[]},{"a":2,"list":[2],"0":3,"7":4,"8":5},"hidden"]
Error: Modification of ArrayObject during sorting is prohibited
Undefined variable $undefined
NULL
gone
