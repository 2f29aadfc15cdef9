<?php
// pauses.php cycles|destructors MEGABYTES: a service with that much live data serves jobs that each leave a cycle, which
// points into the live data. Prints the longest batch of jobs and all of them in milliseconds, and the peak in megabytes.
declare(strict_types=1);

final class Product
{
    /** @param list<string> $labels */
    public function __construct(public int $price, public array $labels) {}
}

class Job
{
    public Closure $finish;

    public function __construct(public Product $product, public string $customer)
    {
        $this->finish = fn(): int => $this->product->price + strlen($this->customer);
    }
}

final class CountedJob extends Job
{
    public static int $ended = 0;

    public function __destruct()
    {
        self::$ended++;
    }
}

[, $garbage, $megabytes] = $argv;
$shelves = [];
for ($count = 0; memory_get_usage() < (int) $megabytes << 20; $count++) {
    $shelves[intdiv($count, 500)][] = new Product($count % 100, ["size $count", 'new']);
}
gc_collect_cycles();

$class = $garbage === 'destructors' ? CountedJob::class : Job::class;
$times = [];
for ($batch = 0; $batch < 10_000; $batch++) {
    $start = hrtime(true);
    foreach ($shelves[$batch % (count($shelves) - 1)] as $product) {
        ((new $class($product, "customer $batch"))->finish)();
    }
    $times[] = (hrtime(true) - $start) / 1e6;
}
printf("%.2f %.2f %.2f\n", max($times), array_sum($times), memory_get_peak_usage() / 2 ** 20);
