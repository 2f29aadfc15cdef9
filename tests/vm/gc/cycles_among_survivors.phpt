--TEST--
A cycle is found however it was closed and let go after its members survived a collection
--FILE--
<?php
#[AllowDynamicProperties] class Box { public $item; }
function survivor(): Box { $box = new Box(); gc_collect_cycles(); return $box; }
function check(string $way, Closure $close): void {
    for ($round = $freed = 0; $round < 20; $round++) {
        $witness = $close();
        gc_collect_cycles();
        $freed += $witness->get() === null;
    }
    echo "$way: $freed\n";
}
check('a property', function () { $box = survivor(); $box->item = $box; gc_collect_cycles(); return WeakReference::create($box); });
check('an array let go last', function () {
    $box = survivor();
    $witness = WeakReference::create($box);
    $box->item = $list = [[$box]];
    unset($box);
    gc_collect_cycles();
    return $witness;
});
check('a write through an element', function () {
    $list = [survivor()];
    $witness = WeakReference::create($list[0]);
    gc_collect_cycles();
    $list[0]->item = $list;
    return $witness;
});
check('a reference in an element', function () {
    $inner = [new Box()];
    $witness = WeakReference::create($inner[0]);
    $list = [&$inner];
    $alias = &$list;
    unset($inner);
    gc_collect_cycles();
    $list[0][] = $alias;
    return $witness;
});
check('an array that was a leaf', function () {
    $box = new Box();
    $box->item = range(1, 3);
    gc_collect_cycles();
    $box->item[] = $box;
    return WeakReference::create($box);
});
check('a copy on write', function () {
    $box = new Box();
    $witness = WeakReference::create($box);
    $box->item = $list = [$box];
    unset($box);
    gc_collect_cycles();
    $list[0] = null;
    return $witness;
});
check('a generator', function () {
    $generator = (function () { $self = yield; yield; })();
    $generator->send($generator);
    gc_collect_cycles();
    return WeakReference::create($generator);
});
check('a weak map that its value holds', function () {
    static $key = new Box();
    $map = new WeakMap();
    $map[$key] = [$map];
    gc_collect_cycles();
    return WeakReference::create($map);
});
--EXPECT--
a property: 20
an array let go last: 20
a write through an element: 20
a reference in an element: 20
an array that was a leaf: 20
a copy on write: 20
a generator: 20
a weak map that its value holds: 20
