<?php
// A rule engine: evaluated expressions behind a cache that drops its oldest entry, and rows that change in place.

declare(strict_types=1);

final class RecentResults
{
    /** @var array<string, int> */
    private array $results = [];

    public function __construct(private readonly int $capacity)
    {
    }

    public function of(string $expression): int
    {
        $result = $this->results[$expression] ?? eval("return $expression;");
        unset($this->results[$expression]);
        if (count($this->results) === $this->capacity) array_shift($this->results);
        return $this->results[$expression] = $result;
    }
}

final class Order
{
    public int $weight = 0;
    public int $price = 0;
    public int $distance = 0;
}

/** @param list<int> $amounts */
function digits_of(array $amounts): string
{
    $digits = '0';
    foreach ($amounts as $position => $amount) $digits[$position] = (string) ($amount % 10);
    return $digits;
}

$recent = new RecentResults(200);
$checksum = 0;
mt_srand(3);
for ($batch = 0; $batch < 400 * (int) ($argv[1] ?? 1); $batch++) {
    $amounts = [];
    for ($i = 0; $i < 500; $i++) {
        $order = new Order();
        foreach (['weight' => 6, 'price' => 9, 'distance' => 4] as $field => $most) $order->$field = mt_rand(1, $most);
        $amounts[] = $recent->of("$order->price * max($order->weight, 2) + $order->distance");
    }
    foreach ($amounts as &$amount) $amount += $batch;
    unset($amount);
    array_walk($amounts, function (int $each) use (&$checksum): void { $checksum += $each; });
    $checksum = crc32($checksum . digits_of($amounts));
}
echo $checksum, "\n";
