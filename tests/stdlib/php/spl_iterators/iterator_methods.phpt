--TEST--
Each outer iterator, stepped by hand
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); echo "accepted\n"; } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
function letters() { return new ArrayIterator(['a' => 'ant', 'b' => 'bee', 'c' => 'cat']); }
function steps(Iterator $walk, ?callable $also = null) {
    $seen = [];
    for ($walk->rewind(); $walk->valid() && count($seen) < 5; $walk->next()) $seen[] = [$walk->key(), $walk->current(), ...$also ? [$also()] : []];
    show($walk::class, $seen);
}
steps($empty = new EmptyIterator);
show($empty->next());
refused(fn() => $empty->current());
refused(fn() => $empty->key());
steps($outer = new IteratorIterator($inner = letters()), fn() => $outer->getInnerIterator() === $inner);
steps(new InfiniteIterator(letters()));
steps($once = new NoRewindIterator(letters()));
steps($once);
steps($filter = new CallbackFilterIterator(letters(), fn($value, $key) => $key !== 'b'), fn() => $filter->accept());
steps($limit = new LimitIterator(letters(), 1, 2), fn() => $limit->getPosition());
show($limit->seek(1), $limit->current());
refused(fn() => $limit->seek(0));

$chain = new AppendIterator;
array_map($chain->append(...), [letters(), new EmptyIterator, new ArrayIterator([7])]);
steps($chain, fn() => $chain->getIteratorIndex());
show(count($chain->getArrayIterator()));

steps($cache = new CachingIterator(letters()), fn() => [$cache->__toString(), $cache->hasNext()]);
show($cache->getFlags(), $cache->setFlags($cache::CALL_TOSTRING | $cache::FULL_CACHE), $cache->getFlags(), iterator_count($cache));
show($cache->offsetSet('d', 'dog'), $cache->offsetUnset('a'), $cache->offsetExists('a'), $cache->offsetExists('b'), $cache->offsetGet('d'), $cache->count(), $cache->getCache());

steps($regex = new RegexIterator(letters(), '/a(.)/'), fn() => $regex->accept());
show($regex->getRegex(), $regex->getMode(), $regex->getFlags(), $regex->getPregFlags());
show($regex->setMode($regex::GET_MATCH), $regex->setPregFlags(PREG_OFFSET_CAPTURE), $regex->getMode(), $regex->getPregFlags());
steps($regex);
show($regex->setFlags($regex::USE_KEY | $regex::INVERT_MATCH), $regex->getFlags());

$zip = new MultipleIterator;
$zip->attachIterator($long = letters(), 'long');
$zip->attachIterator($short = new ArrayIterator([7]), 'short');
steps($zip);
show($zip->getFlags(), $zip->setFlags($zip::MIT_KEYS_ASSOC), $zip->getFlags(), $zip->countIterators());
steps($zip);
show($zip->detachIterator($long), $zip->containsIterator($long), $zip->containsIterator($short), $zip->__debugInfo());
--EXPECT--
["EmptyIterator",[]]
[null]
BadMethodCallException: Accessing the value of an EmptyIterator
BadMethodCallException: Accessing the key of an EmptyIterator
["IteratorIterator",[["a","ant",true],["b","bee",true],["c","cat",true]]]
["InfiniteIterator",[["a","ant"],["b","bee"],["c","cat"],["a","ant"],["b","bee"]]]
["NoRewindIterator",[["a","ant"],["b","bee"],["c","cat"]]]
["NoRewindIterator",[]]
["CallbackFilterIterator",[["a","ant",true],["c","cat",true]]]
["LimitIterator",[["b","bee",1],["c","cat",2]]]
[1,"bee"]
OutOfBoundsException: Cannot seek to 0 which is below the offset 1
["AppendIterator",[["a","ant",0],["b","bee",0],["c","cat",0],[0,7,2]]]
[3]
["CachingIterator",[["a","ant",["ant",true]],["b","bee",["bee",true]],["c","cat",["cat",false]]]]
[1,null,257,3]
[null,null,false,true,"dog",3,{"b":"bee","c":"cat","d":"dog"}]
["RegexIterator",[["a","ant",true],["c","cat",true]]]
["/a(.)/",0,0,0]
[null,null,1,256]
["RegexIterator",[["a",[["an",0],["n",1]]],["c",[["at",1],["t",2]]]]]
[null,3]
["MultipleIterator",[[["a",0],["ant",7]]]]
[1,null,2,2]
["MultipleIterator",[[{"long":"a","short":0},{"long":"ant","short":7}],[{"long":"b","short":null},{"long":"bee","short":null}],[{"long":"c","short":null},{"long":"cat","short":null}]]]
[null,false,true,{"\u0000SplObjectStorage\u0000storage":[{"obj":{"0":7},"inf":"short"}]}]
