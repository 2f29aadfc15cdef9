--TEST--
count() of built-in containers follows a subclass's count()
--FILE--
<?php
class Inflated extends SplQueue { function count(): int { return 100; } }
class Kept extends SplMinHeap {}
class Pairs extends MultipleIterator implements Countable { function count(): int { return 9; } }
function sizes(array $boxes): array {
    $sizes = [];
    foreach ($boxes as $box) $sizes[] = count($box);
    return $sizes;
}
$heap = new Kept;
$heap->insert(1);
$storage = new SplObjectStorage;
$storage[$heap] = 1;
$map = new WeakMap;
$map[$heap] = $map[$storage] = 1;
$cached = new CachingIterator(new ArrayIterator([1, 2, 3]), CachingIterator::FULL_CACHE);
foreach ($cached as $item);
$boxes = [[1], new SplStack, new Inflated, $heap, new SplFixedArray(4), new ArrayObject([1, 2]), $storage, $map, new Pairs, $cached];
for ($i = 0; $i < 100; $i++) $sizes = sizes($boxes);
echo json_encode($sizes), "\n";
var_dump((new Inflated)->isEmpty());
try { sizes([new MultipleIterator]); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
[1,0,100,1,4,2,1,2,9,3]
bool(false)
count(): Argument #1 ($value) must be of type Countable|array, MultipleIterator given
