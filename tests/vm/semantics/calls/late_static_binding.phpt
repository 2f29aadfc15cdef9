--TEST--
static follows the called class, and self does not
--FILE--
<?php
class A {
    const NAME = 'a';
    static $count = 0;
    static function make() { static::$count++; return new static; }
    function name() { return self::NAME . static::NAME; }
}
class B extends A { const NAME = 'b'; static $count = 0; }
class C extends A {}
$names = [];
for ($i = 0; $i < 900; $i++) $names[[A::class, B::class, C::class][$i % 3]::make()->name()] = true;
echo implode(' ', array_keys($names)), ' ', A::$count, ' ', B::$count, "\n";
--EXPECT--
aa ab 600 300
