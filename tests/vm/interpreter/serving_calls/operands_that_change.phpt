--TEST--
The second call for ?? and empty() has the object and the key that the first had
--FILE--
<?php
class Changing implements ArrayAccess {
    public function __construct(private Closure $change) {}
    public function __isset($name) { ($this->change)(); return true; }
    public function __get($name) { return "property $name"; }
    public function offsetExists($key): bool { ($this->change)(); return true; }
    public function offsetGet($key): mixed { return "element $key"; }
    public function offsetSet($key, $value): void {}
    public function offsetUnset($key): void {}
}
function in_function(): void {
    $change = function () use (&$object, &$key) { $object = $key = 0; };
    [$object, $key] = [new Changing($change), 'first'];
    echo $object[$key] ?? 'none', ', ';
    [$object, $key] = [new Changing($change), 'second'];
    echo $object->$key ?? 'none', "\n";
}
for ($round = 0; $round < 3; $round++) {
    in_function();
    [$object, $key] = [new Changing(fn () => $GLOBALS['object'] = $GLOBALS['key'] = 0), 'third'];
    var_dump(empty($object[$key]));
}
--EXPECT--
element first, property second
bool(false)
element first, property second
bool(false)
element first, property second
bool(false)
