--TEST--
Fibers suspend inside a sort and inside a generator, side by side
--FILE--
<?php
$fibers = [];
foreach ([1, -1] as $direction) {
    $fibers[] = $fiber = new Fiber(function () use ($direction) {
        $list = [3, 1, 4, 1, 5, 9, 2, 6];
        usort($list, function ($a, $b) use ($direction) { Fiber::suspend(); return $direction * ($a <=> $b); });
        return implode([...(function () use ($list) { foreach ($list as $n) { Fiber::suspend(); yield $n; } })()]);
    });
    $fiber->start();
}
while ($running = array_filter($fibers, fn($fiber) => $fiber->isSuspended())) foreach ($running as $fiber) $fiber->resume();
echo $fibers[0]->getReturn(), ' ', $fibers[1]->getReturn(), "\n";
--EXPECT--
11234569 96543211
