--TEST--
A site that has learnt to store into a property still notices each case that is no plain store
--FILE--
<?php
#[AllowDynamicProperties]
class Box {
    public int $number;
    public readonly int $fixed;
    function __set(string $name, mixed $value): void { echo "__set($name) "; $this->$name = $value; }
    function number(mixed $value): void { $this->number = $value; }
    function fixed(mixed $value): void { $this->fixed = $value; }
    function loose(mixed $value): void { $this->loose = $value; }
    function named(string $name, mixed $value): void { $this->$name = $value; }
}
function attempt(callable $write): void {
    try { $write(); } catch (Error $error) { echo $error->getMessage(), "\n"; }
}
foreach ([fn($box, $name, $value) => $box->$name($value), fn($box, $name, $value) => $box->named($name, $value)] as $write) {
    for ($round = 0; $round < 2; $round++) {
        $box = new Box;
        $write($box, 'number', 1);
        $write($box, 'number', '2');
        var_dump($box->number);
        $shared = &$box->number;
        $write($box, 'number', 3);
        echo $shared, "\n";
        unset($shared, $box->number);
        $write($box, 'number', 4);
        attempt(fn() => $write($box, 'number', []));

        $write($box, 'fixed', 5);
        attempt(fn() => $write($box, 'fixed', 6));

        $write($box, 'loose', 7);
        $copy = clone $box;
        $write($box, 'loose', 8);
        $shared = &$box->loose;
        $write($box, 'loose', 9);
        echo $copy->loose, $shared, "\n";
        unset($shared);
    }
}
--EXPECT--
int(2)
3
__set(number) Cannot assign array to property Box::$number of type int
Cannot modify readonly property Box::$fixed
__set(loose) 79
int(2)
3
__set(number) Cannot assign array to property Box::$number of type int
Cannot modify readonly property Box::$fixed
__set(loose) 79
int(2)
3
__set(number) Cannot assign array to property Box::$number of type int
Cannot modify readonly property Box::$fixed
__set(loose) 79
int(2)
3
__set(number) Cannot assign array to property Box::$number of type int
Cannot modify readonly property Box::$fixed
__set(loose) 79
