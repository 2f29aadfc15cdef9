--TEST--
The methods of the engine's own classes, called by name
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); echo "accepted\n"; } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
$factorial = fn($n) => $n < 2 ? 1 : $n * Closure::getCurrent()($n - 1);
show($factorial(5), Closure::fromCallable('strrev')('abc'), Closure::fromCallable([new ArrayObject([1, 2]), 'count'])());
refused(fn() => Closure::fromCallable('missing'));

foreach ([new Error('wrong', 3), new Exception('outer', 4, new Error('inner'))] as $thrown) {
    show($thrown->getFile() === __FILE__, $thrown->__wakeup(), str_replace(__FILE__, 'FILE', $thrown->__toString()));
}
show(new ErrorException()->getSeverity(), new ErrorException('m', 1, E_NOTICE)->getSeverity());

$fiber = new Fiber(fn() => 1);
show($fiber->isStarted(), $fiber->start(), $fiber->isStarted());
refused(fn() => new FiberError());

function talk(): Generator {
    try {
        yield 'second' => yield 'first' => 1;
    } catch (Exception $caught) {
        yield 'third' => $caught->getMessage();
    }
}
$talk = talk();
show($talk->rewind(), $talk->valid(), $talk->key(), $talk->send('sent'), $talk->key(), $talk->__debugInfo());
refused(fn() => $talk->rewind());
show($talk->throw(new Exception('thrown')), $talk->next(), $talk->valid(), $talk->key());

$map = new WeakMap;
show($map->offsetSet($fiber, 'a'), $map->offsetExists($fiber), $map->offsetExists($talk), $map->offsetGet($fiber), $map->count());
$walk = $map->getIterator();
show($walk instanceof InternalIterator, $walk->key() === $fiber, $walk->current(), $walk->next(), $walk->valid(), $walk->rewind(), $walk->valid());
show($map->offsetUnset($fiber), $map->count());

$secret = new SensitiveParameterValue('hidden');
show($secret->getValue(), $secret->__debugInfo(), new NoDiscard('why'), new Deprecated('why', '2.0'), new Attribute(3));
show(array_map(get_class(...), [new Override, new ReturnTypeWillChange, new SensitiveParameter, new AllowDynamicProperties]));
--EXPECT--
[120,"cba",2]
TypeError: Failed to create closure from callable: function "missing" not found or invalid function name
[true,null,"Error: wrong in FILE:8\nStack trace:\n#0 {main}"]
[true,null,"Error: inner in FILE:8\nStack trace:\n#0 {main}\n\nNext Exception: outer in FILE:8\nStack trace:\n#0 {main}"]
[1,8]
[false,null,true]
Error: The "FiberError" class is reserved for internal use and cannot be manually instantiated
[null,true,"first","sent","second",{"function":"talk"}]
Exception: Cannot rewind a generator that was already run
["thrown",null,false,null]
[null,true,false,"a",1]
[true,true,"a",null,false,null,true]
[null,0]
["hidden",[],{"message":"why"},{"message":"why","since":"2.0"},{"flags":3}]
[["Override","ReturnTypeWillChange","SensitiveParameter","AllowDynamicProperties"]]
