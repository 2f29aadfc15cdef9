--TEST--
Chains whose links end each other may be longer than the native stack allows, but not endless
--INI--
memory_limit=512M
--FILE--
<?php
class Link {
    function __construct(public ?Link $next) {}
    function __destruct() { $this->next = null; $GLOBALS['ended']++; }
}
function stage(?Generator $next): Generator { try { yield; } finally { $next = null; $GLOBALS['ended']++; } }
function parked(?Fiber $next): void { try { Fiber::suspend(); } finally { $next = null; $GLOBALS['ended']++; } }
$kinds = [
    'objects' => [20000, fn ($next) => new Link($next)],
    'generators' => [20000, function ($next) { ($link = stage($next))->current(); return $link; }],
    'fibers' => [300, function ($next) { ($link = new Fiber(parked(...)))->start($next); return $link; }],
];
foreach ($kinds as $kind => [$length, $link]) {
    for ($chain = null, $ended = $i = 0; $i < $length; $i++) $chain = $link($chain);
    $chain = null;
    echo "$kind: $ended\n";
}
class Endless { function __destruct() { new Endless(); } }
try { new Endless(); } catch (Error $error) { echo substr($error->getMessage(), 0, 23), "\n"; }
--EXPECT--
objects: 20000
generators: 20000
fibers: 300
Maximum call stack size
