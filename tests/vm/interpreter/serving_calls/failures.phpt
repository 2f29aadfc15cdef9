--TEST--
A method that serves an instruction has PHP's trace, and lifts its guard when it throws
--FILE--
<?php
class Failing implements ArrayAccess, Iterator {
    public function offsetExists($key): bool { throw new Exception(); }
    public function offsetGet($key): mixed { throw new Exception(); }
    public function offsetSet($key, $value): void { throw new Exception(); }
    public function offsetUnset($key): void { throw new Exception(); }
    public function __get($name) { throw new Exception(); }
    public function rewind(): void {}
    public function valid(): bool { return true; }
    public function current(): mixed { throw new Exception(); }
    public function key(): mixed { return 0; }
    public function next(): void {}
}
class Wrong implements IteratorAggregate { #[ReturnTypeWillChange] public function getIterator() { return [1]; } }
class Endless implements ArrayAccess {
    public function offsetExists($key): bool { return true; }
    public function offsetGet($key): mixed { return $this[$key]; }
    public function offsetSet($key, $value): void {}
    public function offsetUnset($key): void {}
    public function __get($name) { return (new self())->$name; }
}
$o = new Failing();
foreach ([
    fn () => $o[1], fn () => $o[1] ?? 0, fn () => $o[1] = [2], fn () => $o->name, fn () => $o->name,
    function () use ($o) { foreach ($o as $value); },
    fn () => iterator_to_array($o),
    function () { foreach (new Wrong() as $value); },
] as $use) {
    try {
        $use();
    } catch (Exception $e) {
        $call = fn (array $call) => ($call['line'] ?? 'internal') . ' ' . strtok($call['function'], ':') . json_encode($call['args']);
        echo $e->getMessage(), implode(', ', array_map($call, $e->getTrace())), "\n";
    }
}
foreach ([fn () => (new Endless())[1], fn () => (new Endless())->name] as $use) {
    try {
        $use();
    } catch (Error $e) {
        echo substr($e->getMessage(), 0, 23), "\n";
    }
}
--EXPECT--
24 offsetGet[1], 30 {closure[]
24 offsetExists[1], 30 {closure[]
24 offsetSet[1,[2]], 30 {closure[]
24 __get["name"], 30 {closure[]
24 __get["name"], 30 {closure[]
25 current[], 30 {closure[]
internal current[], 26 iterator_to_array[{}], 30 {closure[]
Objects returned by Wrong::getIterator() must be traversable or implement interface Iterator30 {closure[]
Maximum call stack size
Maximum call stack size
