--TEST--
A fiber that is abandoned inside a callback, a magic method, an iterator or a generator is collected
--FILE--
<?php
function pause(): bool {
    try {
        Fiber::suspend();
    } finally {
        echo 'unwound, ';
    }
    return true;
}
// It holds the fiber, and every call holds it.
class Owner implements ArrayAccess, Iterator, Countable {
    public Fiber $fiber;
    public bool $is_armed = false;
    public function __get($name) { return pause(); }
    public function __set($name, $value) { pause(); }
    public function __isset($name) { return pause(); }
    public function __call($name, $arguments) { return pause(); }
    public function __toString(): string { return (string) pause(); }
    public function __clone() { pause(); }
    public function count(): int { return (int) pause(); }
    public function offsetExists($key): bool { return $key === 'present' || pause(); }
    public function offsetGet($key): mixed { return pause(); }
    public function offsetSet($key, $value): void { pause(); }
    public function offsetUnset($key): void {}
    public function rewind(): void {}
    public function valid(): bool { return true; }
    public function current(): mixed { return pause(); }
    public function key(): mixed { return 0; }
    public function next(): void {}
    public function steps(): Generator { while (true) { yield; if ($this->is_armed) pause(); } }
    public function catcher(): Generator { try { yield; } catch (Exception) { pause(); } }
    public function delegate(): Generator { yield from $this; }
}
class Aggregate implements IteratorAggregate {
    public function __construct(private Owner $owner) {}
    public function getIterator(): Iterator { pause(); return $this->owner; }
}
function resumed(Owner $o, string $method): void {
    $steps = $o->steps();
    for ($i = 0; $i < 4; $i++) {
        $o->is_armed = $i === 3;
        if ($method === 'send') $steps->send($o); else $steps->next();
    }
}
foreach ([
    'array_map' => fn ($o) => array_map(fn ($x) => pause() && $o, [$o]),
    'array_filter' => fn ($o) => array_filter([$o], [$o, 'offsetGet']),
    'array_reduce' => fn ($o) => array_reduce([$o], fn ($carry, $x) => pause() && $o, $o),
    'array_any' => fn ($o) => array_any([$o], fn ($x) => pause() && $o),
    'array_walk' => function ($o) { $list = [$o]; array_walk($list, fn ($x) => pause() && $o); },
    'usort' => function ($o) { $list = [$o, $o]; usort($list, fn ($a, $b) => pause() && $o); },
    'preg_replace_callback' => fn ($o) => preg_replace_callback('/a/', fn () => pause() && $o, 'a'),
    'iterator_to_array' => fn ($o) => iterator_to_array($o),
    'spread' => fn ($o) => [...$o],
    '__get' => fn ($o) => $o->missing,
    '__set' => fn ($o) => $o->missing = $o,
    '__isset' => fn ($o) => isset($o->missing),
    '__call' => fn ($o) => $o->missing($o),
    'offsetGet' => fn ($o) => $o[$o],
    'offsetSet' => fn ($o) => $o[] = $o,
    'offsetExists' => fn ($o) => empty($o[$o]),
    'offsetGet in ??' => fn ($o) => $o['present'] ?? 0,
    'compound element' => fn ($o) => $o['key'] .= 'x',
    'compound property' => fn ($o) => $o->missing += 1,
    'Iterator' => function ($o) { foreach ($o as $key => $value); },
    'getIterator' => function ($o) { foreach (new Aggregate($o) as $value); },
    '__toString in a cast' => fn ($o) => (string) $o,
    '__toString in a join' => fn ($o) => "an $o",
    '__clone' => fn ($o) => clone $o,
    'count' => fn ($o) => count($o),
    'send' => fn ($o) => resumed($o, 'send'),
    'next' => fn ($o) => resumed($o, 'next'),
    'first send' => function ($o) { $o->is_armed = true; $o->steps()->send($o); },
    'throw' => fn ($o) => $o->catcher()->throw(new Exception()),
    'yield from' => fn ($o) => $o->delegate()->current(),
] as $name => $use) {
    echo "$name: ";
    $owner = new Owner();
    $owner->fiber = new Fiber($use);
    $owner->fiber->start($owner);
    $weak = WeakReference::create($owner);
    unset($owner);
    gc_collect_cycles();
    echo $weak->get() === null ? "freed\n" : "kept\n";
}
--EXPECT--
array_map: unwound, freed
array_filter: unwound, freed
array_reduce: unwound, freed
array_any: unwound, freed
array_walk: unwound, freed
usort: unwound, freed
preg_replace_callback: unwound, freed
iterator_to_array: unwound, freed
spread: unwound, freed
__get: unwound, freed
__set: unwound, freed
__isset: unwound, freed
__call: unwound, freed
offsetGet: unwound, freed
offsetSet: unwound, freed
offsetExists: unwound, freed
offsetGet in ??: unwound, freed
compound element: unwound, freed
compound property: unwound, freed
Iterator: unwound, freed
getIterator: unwound, freed
__toString in a cast: unwound, freed
__toString in a join: unwound, freed
__clone: unwound, freed
count: unwound, freed
send: unwound, freed
next: unwound, freed
first send: unwound, freed
throw: unwound, freed
yield from: unwound, freed
