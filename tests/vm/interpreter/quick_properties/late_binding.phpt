--TEST--
static:: and new static follow the class at a site that meets several
--FILE--
<?php
class Base {
    const NAME = 'base';
    public $made = 'by nobody';
    public static function kind(): string { return 'plain'; }
    public static function describe(): string {
        $made = new static(strtoupper('x'));
        $copy = clone $made;
        return implode(' ', [static::NAME, static::class, static::kind(), $copy::class, $copy->made, $copy->self()::class]);
    }
    public function self(): static { return $this instanceof Liar ? new Base() : $this; }
}
class First extends Base {
    const NAME = 'first';
    public function __construct(string $mark) { $this->made = "first $mark"; }
}
class Second extends Base {
    public static function kind(): string { return 'second'; }
    public function __clone() { $this->made = 'cloned'; }
}
class Closed extends Base {
    private function __construct() {}
}
class Liar extends Base {}
$lines = [];
for ($round = 0; $round < 4; $round++) {
    foreach (['Base', 'First', 'Second', 'Closed', 'Liar'] as $class) {
        try {
            $lines[] = $class::describe();
        } catch (Error $error) {
            $lines[] = $error->getMessage();
        }
    }
}
echo implode("\n", array_unique($lines));
--EXPECT--
base Base plain Base by nobody Base
first First plain First first X First
base Second second Second cloned Second
Call to private Closed::__construct() from scope Base
Base::self(): Return value must be of type Liar, Base returned