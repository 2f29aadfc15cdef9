<?php
// Code as libraries write it: a namespace, static members, magic and hooked properties, callbacks and string functions.
declare(strict_types=1);

namespace Bench\Shop;

final class Catalogue
{
    /** @var array<string, Product> */
    private static array $products = [];
    private static int $lookups = 0;

    public static function get(string $code): Product
    {
        self::$lookups++;
        return self::$products[$code] ??= new Product(['code' => $code, 'cents' => strlen($code) * 150 + ord($code[-1])]);
    }

    public static function lookups(): int
    {
        return self::$lookups;
    }
}

final class Product
{
    /** @param array<string, int|string> $fields */
    public function __construct(private array $fields) {}

    public function __get(string $name): int|string
    {
        return $this->fields[$name];
    }
}

final class Line
{
    public int $cents { get => $this->product->cents * $this->count; }

    public function __construct(public readonly Product $product, public readonly int $count) {}

    public function __toString(): string
    {
        return sprintf('%s x%d', strtoupper($this->product->code), $this->count);
    }
}

/** @return list<Line> */
function parse(string $order): array
{
    $lines = [];
    foreach (explode(';', $order) as $part) {
        [$code, $count] = explode('=', trim($part));
        $lines[] = new Line(Catalogue::get($code), count: (int) $count);
    }
    return $lines;
}

$checksum = 0;
for ($i = 0; $i < 50000 * (int) ($argv[1] ?? 1); $i++) {
    $lines = parse('tea' . $i % 7 . '=2; milk=' . $i % 5 . '; bread' . $i % 3 . '=1; jam=4');
    $lines = array_filter($lines, static fn (Line $line): bool => $line->count > 0);
    usort($lines, static fn (Line $a, Line $b): int => $a->cents <=> $b->cents);
    $total = array_sum(array_map(static fn (Line $line): int => $line->cents, $lines));
    $checksum = ($checksum * 31 + $total + crc32(implode(', ', $lines))) % 1000000007;
}
echo $checksum, ' ', Catalogue::lookups(), "\n";
