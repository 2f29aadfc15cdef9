--TEST--
__get is not called again for its own name, however the calls of two fibers overlap
--FILE--
<?php
class Lazy {
    function __get($name) {
        if (Fiber::getCurrent()) Fiber::suspend();
        return $name . ':' . ($this->$name ?? 'guarded');
    }
    function __isset($name) { return true; }
}
$lazy = new Lazy;
$fibers = array_map(fn($name) => new Fiber(function () use ($lazy, $name) { echo $lazy->$name, "\n"; }), ['a', 'b']);
foreach ($fibers as $fiber) $fiber->start();
foreach ($fibers as $fiber) $fiber->resume();
echo $lazy->c, ' ', (new Lazy)->d, "\n";
--EXPECT--
a:guarded
b:guarded
c:guarded d:guarded
