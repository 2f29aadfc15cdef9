--TEST--
An array that is replaced while the later arguments are read is refused
--FILE--
<?php
function spoil() { $GLOBALS['list'] = 5; }
set_error_handler(spoil(...));
spl_autoload_register(function (string $name) {
    spoil();
    eval("class $name { static function compare() { return 0; } }");
});
$prefix = new class { function __toString() { spoil(); return 'p'; } };
foreach ([
    function () { global $list; sort($list, null); },
    function () { global $list; array_splice($list, 0.5); },
    function () use ($prefix) { global $list; extract($list, EXTR_PREFIX_ALL, $prefix); },
    function () { global $list; usort($list, 'First::compare'); },
    function () { global $list; array_walk($list, 'Second::compare'); },
] as $call) {
    $list = [2, 1];
    try {
        $call();
    } catch (TypeError $error) {
        echo $error->getMessage(), "\n";
    }
}
--EXPECT--
sort(): Argument #1 ($array) must be of type array, int given
array_splice(): Argument #1 ($array) must be of type array, int given
extract(): Argument #1 ($array) must be of type array, int given
usort(): Argument #1 ($array) must be of type array, int given
Iterated value is no longer an array or object
