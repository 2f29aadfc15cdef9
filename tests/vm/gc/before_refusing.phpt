--TEST--
Garbage is collected as it grows and before memory is refused, also where it points at old data
--INI--
memory_limit=8M
--FILE--
<?php
class Service { public $cache = []; public $last; }
class Request { public $self; function __construct(public Service $service, public string $body) { $this->self = $this; } }
$service = new Service();
for ($i = 0; $i < 5000; $i++) $service->cache[] = [new stdClass()];
for ($i = 0; $i < 30000; $i++) $service->last = new Request($service, str_repeat('x', 1000));
echo "$i requests\n";
foreach ([fn () => str_repeat('y', 3_000_000), fn () => str_pad('', 3_000_000)] as $make) {
    $large = new Request($service, str_repeat('x', 5_000_000));
    gc_collect_cycles();
    $large = null;
    echo strlen($make()), "\n";
}
--EXPECT--
30000 requests
3000000
3000000
