--TEST--
The methods of ArrayObject, ArrayIterator and SplFixedArray, called by name
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); echo "accepted\n"; } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
foreach ([ArrayObject::class, ArrayIterator::class] as $class) {
    $array = new $class(['b' => 'x10', 'c' => 'X9', 'a' => 'x2']);
    show($array->offsetExists('a'), $array->offsetExists('z'), $array->offsetGet('c'), $array->count());
    show($array->asort(), $array->getArrayCopy(), $array->ksort(), $array->getArrayCopy());
    show($array->natsort(), $array->getArrayCopy(), $array->natcasesort(), $array->getArrayCopy());
    show($array->uasort(fn($left, $right) => strcmp($right, $left)), $array->getArrayCopy());
    show($array->uksort(fn($left, $right) => strcmp($right, $left)), $array->getArrayCopy());
    show($array->getFlags(), $array->setFlags($class::ARRAY_AS_PROPS), $array->getFlags(), $array->a, $array->append('end'));
    show($array->__serialize(), $array->__debugInfo(), $text = $array->serialize());
    $copy = new $class;
    show($copy->unserialize($text), $copy->getArrayCopy(), $copy->getFlags());
}
show($array->seek(2), $array->key(), $array->current(), $array->next(), $array->valid(), $array->next(), $array->valid());
refused(fn() => $array->seek(4));
$array = new ArrayObject([1]);
show($array->exchangeArray([2, 3]), $array->getArrayCopy(), $array->getIteratorClass());
show($array->setIteratorClass('RecursiveArrayIterator'), $array->getIteratorClass(), $array->getIterator()::class);

$fixed = new SplFixedArray(3);
show($fixed->offsetSet(0, 'a'), $fixed->offsetSet(2, 'c'), $fixed->offsetGet(2), $fixed->offsetExists(0), $fixed->offsetExists(1));
show($fixed->offsetUnset(0), $fixed->toArray(), $fixed->count(), $fixed->getSize(), iterator_to_array($fixed->getIterator()), $fixed->jsonSerialize());
$copy = new SplFixedArray;
show($fixed->__serialize(), $copy->__unserialize(['x', 'y']), @$copy->__wakeup(), $copy->toArray());
--EXPECT--
[true,false,"X9",3]
[true,{"c":"X9","b":"x10","a":"x2"},true,{"a":"x2","b":"x10","c":"X9"}]
[true,{"c":"X9","a":"x2","b":"x10"},true,{"a":"x2","c":"X9","b":"x10"}]
[true,{"a":"x2","b":"x10","c":"X9"}]
[true,{"c":"X9","b":"x10","a":"x2"}]
[0,null,2,"x2",null]
[[2,{"c":"X9","b":"x10","a":"x2","0":"end"},[],null],{"\u0000ArrayObject\u0000storage":{"c":"X9","b":"x10","a":"x2","0":"end"}},"x:i:2;a:4:{s:1:\"c\";s:2:\"X9\";s:1:\"b\";s:3:\"x10\";s:1:\"a\";s:2:\"x2\";i:0;s:3:\"end\";};m:a:0:{}"]
[null,{"c":"X9","b":"x10","a":"x2","0":"end"},2]
[true,false,"X9",3]
[true,{"c":"X9","b":"x10","a":"x2"},true,{"a":"x2","b":"x10","c":"X9"}]
[true,{"c":"X9","a":"x2","b":"x10"},true,{"a":"x2","c":"X9","b":"x10"}]
[true,{"a":"x2","b":"x10","c":"X9"}]
[true,{"c":"X9","b":"x10","a":"x2"}]
[0,null,2,"x2",null]
[[2,{"c":"X9","b":"x10","a":"x2","0":"end"},[],null],{"\u0000ArrayIterator\u0000storage":{"c":"X9","b":"x10","a":"x2","0":"end"}},"x:i:2;a:4:{s:1:\"c\";s:2:\"X9\";s:1:\"b\";s:3:\"x10\";s:1:\"a\";s:2:\"x2\";i:0;s:3:\"end\";};m:a:0:{}"]
[null,{"c":"X9","b":"x10","a":"x2","0":"end"},2]
[null,"a","x2",null,true,null,false]
OutOfBoundsException: Seek position 4 is out of range
[[1],[2,3],"ArrayIterator"]
[null,"RecursiveArrayIterator","RecursiveArrayIterator"]
[null,null,"c",true,false]
[null,[null,null,"c"],3,3,[null,null,"c"],[null,null,"c"]]
[[null,null,"c"],null,null,["x","y"]]
