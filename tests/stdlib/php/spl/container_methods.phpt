--TEST--
The methods of lists, heaps and SplObjectStorage, called by name
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); echo "accepted\n"; } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
$list = new SplDoublyLinkedList;
show($list->isEmpty(), $list->unserialize('i:0;:s:1:"a";:s:1:"b";:s:1:"c";:s:1:"d";'), $list->isEmpty(), $list->count());
show($list->shift(), $list->bottom(), $list->top(), $list->offsetGet(1), $list->offsetExists(2), $list->offsetExists(3));
show($list->rewind(), $list->next(), $list->key(), $list->current(), $list->prev(), $list->current(), $list->valid(), $list->prev(), $list->valid());
show($list->serialize(), $list->__serialize(), $list->__debugInfo());
$queue = new SplQueue;
show($queue->enqueue(1), $queue->enqueue(2), $queue->dequeue(), $list->getIteratorMode(), $queue->getIteratorMode(), new SplStack()->getIteratorMode());

class Smallest extends SplMinHeap { function order($left, $right) { return $this->compare($left, $right); } }
class Largest extends SplMaxHeap { function order($left, $right) { return $this->compare($left, $right); } }
foreach ([new Smallest, new Largest] as $heap) {
    array_map($heap->insert(...), [2, 3, 1]);
    $copy = new ($heap::class);
    show($heap->order(1, 2), $heap->count(), $heap->isCorrupted(), $heap->__debugInfo(), $state = $heap->__serialize());
    show($heap->rewind(), $heap->key(), $heap->current(), $heap->next(), $heap->key(), $heap->current(), $heap->valid(), $copy->valid());
    show($copy->__unserialize($state), iterator_to_array($copy, false));
}

$jobs = new SplPriorityQueue;
show($jobs->insert('low', 1), $jobs->insert('high', 9), $jobs->compare(1, 2), $jobs->count(), $jobs->top(), $jobs->getExtractFlags());
show($jobs->setExtractFlags($jobs::EXTR_BOTH), $jobs->getExtractFlags(), $jobs->top(), $jobs->__debugInfo(), $state = $jobs->__serialize());
show($jobs->rewind(), $jobs->key(), $jobs->next(), $jobs->current(), $jobs->valid(), $jobs->next(), $jobs->valid());
$copy = new SplPriorityQueue;
show($copy->__unserialize($state), $copy->extract());
$jobs = new class extends SplPriorityQueue { function compare($left, $right): int { throw new Exception('no order'); } };
$jobs->insert('a', 1);
refused(fn() => $jobs->insert('b', 2));
show($jobs->isCorrupted(), $jobs->recoverFromCorruption(), $jobs->isCorrupted());

[$a, $b, $c] = [(object) ['n' => 1], (object) ['n' => 2], (object) ['n' => 3]];
$set = new SplObjectStorage;
show(@$set->attach($a, 'first'), @$set->attach($b), @$set->attach($c), @$set->detach($c), @$set->contains($b), @$set->contains($c), $set->count());
show($set->seek(1), $set->key(), $set->setInfo('second'), $set->valid(), $set->next(), $set->valid(), $set->getHash($a) === spl_object_hash($a));
show($set->offsetExists($a), $set->offsetExists($c), $set->offsetGet($b), $set->__serialize(), $set->__debugInfo(), $text = $set->serialize());
$copy = new SplObjectStorage;
show($copy->unserialize($text), $copy->__serialize());
$kept = new SplObjectStorage;
$kept[$b] = $kept[$c] = null;
show($set->removeAllExcept($kept), $set->__serialize());
--EXPECT--
[true,null,false,4]
["a","b","d","c",true,false]
[null,null,1,"c",null,"b",true,null,false]
["i:0;:s:1:\"b\";:s:1:\"c\";:s:1:\"d\";",[0,["b","c","d"],[]],{"\u0000SplDoublyLinkedList\u0000flags":0,"\u0000SplDoublyLinkedList\u0000dllist":["b","c","d"]}]
[null,null,1,0,4,6]
[1,3,false,{"\u0000SplHeap\u0000flags":0,"\u0000SplHeap\u0000isCorrupted":false,"\u0000SplHeap\u0000heap":[1,3,2]},[[],{"flags":0,"heap_elements":[1,3,2]}]]
[null,2,1,null,1,2,true,false]
[null,[1,2,3]]
[-1,3,false,{"\u0000SplHeap\u0000flags":0,"\u0000SplHeap\u0000isCorrupted":false,"\u0000SplHeap\u0000heap":[3,2,1]},[[],{"flags":0,"heap_elements":[3,2,1]}]]
[null,2,3,null,1,2,true,false]
[null,[3,2,1]]
[true,true,-1,2,"high",1]
[3,3,{"data":"high","priority":9},{"\u0000SplPriorityQueue\u0000flags":3,"\u0000SplPriorityQueue\u0000isCorrupted":false,"\u0000SplPriorityQueue\u0000heap":[{"data":"high","priority":9},{"data":"low","priority":1}]},[[],{"flags":3,"heap_elements":[{"data":"high","priority":9},{"data":"low","priority":1}]}]]
[null,1,null,{"data":"low","priority":1},true,null,false]
[null,{"data":"high","priority":9}]
Exception: no order
[true,true,false]
[null,null,null,null,true,false,2]
[null,1,null,true,null,false,true]
[true,false,"second",[[{"n":1},"first",{"n":2},"second"],[]],{"\u0000SplObjectStorage\u0000storage":[{"obj":{"n":1},"inf":"first"},{"obj":{"n":2},"inf":"second"}]},"x:i:2;O:8:\"stdClass\":1:{s:1:\"n\";i:1;},s:5:\"first\";;O:8:\"stdClass\":1:{s:1:\"n\";i:2;},s:6:\"second\";;m:a:0:{}"]
[null,[[{"n":1},"first",{"n":2},"second"],[]]]
[1,[[{"n":2},"second"],[]]]
