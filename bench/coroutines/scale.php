<?php
// Costs that must not grow faster than n log n. Usage: scale.php [COUNT]

function cpu_seconds(): float
{
    return (int) file_get_contents('/proc/self/schedstat') / 1e9;
}

function measure(string $name, int $count, callable $work): void
{
    $start = cpu_seconds();
    $work();
    Swoole\Event::wait();
    printf("%s: %.0f ns of CPU each\n", $name, (cpu_seconds() - $start) * 1e9 / $count);
}

ini_set('memory_limit', '-1');
$count = (int) ($argv[1] ?? 1_000_000);

measure('a coroutine that parks and ends', $count, function () use ($count): void {
    $gate = new chan();
    for ($i = 0; $i < $count; $i++) go(fn(): mixed => $gate->pop());
    preg_match('/VmRSS:\s+(\d+)/', file_get_contents('/proc/self/status'), $resident);
    printf("%d coroutines parked: %d MB resident\n", $count, intdiv((int) $resident[1], 1024));
    $gate->close();
});

measure('a coroutine that sleeps', $count, function () use ($count): void {
    for ($i = 0; $i < $count; $i++) go(usleep(...), 1_000_000 + mt_rand(0, 1_000_000));
});

measure('a timer', $count, function () use ($count): void {
    $ring = static fn(): null => null;
    for ($i = 0; $i < $count; $i++) Swoole\Timer::after(1000 + mt_rand(0, 1000), $ring);
});

$steps = static function (int $left): Generator {
    while ($left-- > 0) yield;
};
foreach (["a task's turn" => [100, intdiv($count, 10)], 'a task' => [$count, 0]] as $name => [$tasks, $turns]) {
    measure($name, $tasks * ($turns + 1), function () use ($steps, $tasks, $turns): void {
        $scheduler = new Scheduler();
        for ($i = 0; $i < $tasks; $i++) $scheduler->new_task($steps($turns));
        $scheduler->run();
    });
}
