<?php
// Fibers under a small scheduler, which pass messages round a ring.
declare(strict_types=1);

function run_ring(int $size, int $laps): int
{
    $inboxes = array_fill(0, $size, 0);
    $ready = new SplQueue();
    for ($place = 0; $place < $size; $place++) {
        $ready[] = new Fiber(function () use (&$inboxes, $place, $size, $laps): void {
            for ($lap = 0; $lap < $laps; $lap++) {
                $inboxes[($place + 1) % $size] = $inboxes[$place] + Fiber::suspend();
            }
        });
    }
    while (!$ready->isEmpty()) {
        $fiber = $ready->dequeue();
        $fiber->isStarted() ? $fiber->resume(1) : $fiber->start();
        if (!$fiber->isTerminated()) {
            $ready[] = $fiber;
        }
    }
    return $inboxes[0];
}

$total = 0;
for ($round = 0; $round < 20 * (int) ($argv[1] ?? 1); $round++) {
    $total += run_ring(200, 200);
}
echo $total, "\n";
