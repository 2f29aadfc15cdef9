--TEST--
A fiber that is dropped after a fatal error unwinds, and runs none of its code
--FILE--
<?php
function rows() {
    try {
        array_map(fn() => Fiber::suspend(), [1]);
        yield;
    } finally {
        echo "finally\n";
    }
}
$rows = rows();
$fiber = new Fiber(fn() => $GLOBALS['rows']->current());
$fiber->start();
$outer = new Fiber(function () {
    $inner = new Fiber(fn() => array_map(fn() => Fiber::suspend(), [1]));
    $inner->start();
    array_map(fn() => Fiber::suspend(), [1]);
});
$outer->start();
register_shutdown_function(function () {
    $GLOBALS['fiber'] = null;
    var_dump($GLOBALS['rows']->valid());
});
ini_set('memory_limit', '8M');
str_repeat('a', 1 << 30);
--EXPECTF--
Fatal error: Allowed memory size of 8388608 bytes exhausted %s
bool(false)
