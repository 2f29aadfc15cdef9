--TEST--
A proxy passes its properties on to its real instance, in hot code too
--FILE--
<?php
class Counter {
    public int $count = 0;
    public ?string $label = null;
    public int $twice { get => 2 * $this->count; }
    function bump(): static { $this->count++; return $this; }
}
function label(Counter $counter) { return $counter->label ?? 'none'; }
function copied(Counter $counter) { return (clone $counter)->count; }
for ($i = 0; $i < 3000; $i++) [label(new Counter), copied(new Counter), (new Counter)->bump()];

$class = new ReflectionClass(Counter::class);
$real = new Counter;
$real->label = 'real';
$make = fn() => $class->newLazyProxy(function () use ($real) { echo "factory\n"; return $real; });
$proxy = $make();
echo label($proxy), ' ', copied($make()), "\n";
for ($i = 0; $i < 3000; $i++) $proxy->bump();
var_dump($proxy->bump() === $proxy, $real->count, $proxy->twice, $proxy == $real, $class->initializeLazyObject($proxy) === $real);
print_r($proxy);
echo serialize($proxy), ' ', json_encode($proxy), "\n";

$class->resetAsLazyProxy($real, fn() => new Counter);
var_dump($proxy->count);
foreach ([fn() => 1, fn() => new stdClass, fn($self) => $self] as $factory) {
    try { $class->newLazyProxy($factory)->count; } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
echo serialize($class->newLazyProxy(fn() => $real, ReflectionClass::SKIP_INITIALIZATION_ON_SERIALIZE)), "\n";

$cycle = new stdClass;
$cycle->proxy = $class->newLazyProxy(function () use ($cycle) { return new Counter; });
$weak = WeakReference::create($cycle);
unset($cycle);
gc_collect_cycles();
var_dump($weak->get());
--EXPECT--
factory
real factory
0
bool(true)
int(3001)
int(6002)
bool(true)
bool(true)
Counter Object
(
    [instance] => Counter Object
        (
            [count] => 3001
            [label] => real
        )

)
O:7:"Counter":2:{s:5:"count";i:3001;s:5:"label";s:4:"real";} {"count":3001,"label":"real","twice":6002}
int(0)
Lazy proxy factory must return an instance of a class compatible with Counter, int returned
The real instance class stdClass is not compatible with the proxy class Counter. The proxy must be a instance of the same class as the real instance, or a sub-class with no additional properties, and no overrides of the __destructor or __clone methods.
Lazy proxy factory must return a non-lazy object
O:7:"Counter":0:{}
NULL
