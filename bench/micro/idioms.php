<?php
// Ways of writing PHP that whole programs seldom stress, each as one expression.

declare(strict_types=1);

enum Size: string
{
    case Small = 's';
    case Large = 'l';
}

final class Price
{
    public function __construct(public readonly int $cents, public readonly string $currency = 'EUR')
    {
    }

    public function plus(self $other): static
    {
        return new static($this->cents + $other->cents);
    }

    public static function doubled(int $cents): int
    {
        return 2 * $cents;
    }
}

final class Gauge
{
    public int $level = 0 { set => max(0, $value); }
    public int $percent { get => 10 * $this->level; }
}

/** @implements ArrayAccess<string, int> */
final class Bag implements ArrayAccess, IteratorAggregate
{
    /** @var array<string, int> */
    private array $items = ['a' => 1, 'b' => 2, 'c' => 3];

    public function offsetExists(mixed $key): bool { return isset($this->items[$key]); }
    public function offsetGet(mixed $key): int { return $this->items[$key]; }
    public function offsetSet(mixed $key, mixed $item): void { $this->items[$key] = $item; }
    public function offsetUnset(mixed $key): void { unset($this->items[$key]); }
    public function getIterator(): Iterator { return new ArrayIterator($this->items); }
    public function __get(string $key): int { return $this->items[$key]; }
    public function __set(string $key, int $item): void { $this->items[$key] = $item; }
    /** @param list<int> $arguments */
    public function __call(string $name, array $arguments): int { return $arguments[0]; }
    public function __invoke(int $number): int { return $number + 1; }
    public function __toString(): string { return 'bag'; }
    public function next(int $number): int { return $number + 1; }
}

function add(int $first, int $second = 2, int $third = 3): int
{
    return $first + $second + $third;
}

function gather(int ...$numbers): int
{
    return count($numbers);
}

function peek(): int
{
    return func_num_args() + func_get_arg(0);
}

function total(iterable|object $items): int
{
    $count = 0;
    foreach ($items as $item) $count++;
    return $count;
}

/** @param list<int> $numbers */
function negate(array &$numbers): int
{
    foreach ($numbers as &$number) $number = -$number;
    return count($numbers);
}

function point(int $x): stdClass
{
    $point = new stdClass();
    $point->x = $x;
    $point->y = 2;
    return $point;
}

$sizes = ['usual' => 6];
$objects = [
    'bag' => $bag = new Bag(), 'price' => new Price(5), 'gauge' => new Gauge(), 'plain' => new Record(),
    'method' => 'next', 'field' => 'id', 'class' => Price::class, 'function' => 'add', 'pair' => [$bag, 'next'],
    'three' => [1, 2, 3], 'options' => ['a' => 1, 'b' => 2, 'c' => 3], 'digits' => '345', 'code' => 'l',
    'storage' => new SplObjectStorage(), 'weak' => new WeakMap(), 'queue' => new SplQueue(),
    'fixed' => new SplFixedArray(8),
];

return [
    'named_arguments' => 'add($turns, third: 5)',
    'named_construction' => 'new Price(currency: "SEK", cents: $turns)',
    'variadic_call' => 'gather($turns, 1, 2)',
    'spread_call' => 'add(...$three)',
    'func_get_arg' => 'peek($turns, 2)',
    'variable_method' => '$bag->$method($turns)',
    'variable_property' => '$plain->$field = $plain->$field',
    'variable_class' => 'new $class($turns)',
    'variable_static' => '$class::doubled($turns)',
    'string_callable' => '$function($turns)',
    'array_callable' => '$pair($turns)',
    'call_user_func' => 'call_user_func($pair, $turns)',
    'first_class_callable' => '$bag->next(...)($turns)',
    'new_closure' => '(fn (int $x): int => $x + $turns)(1)',
    'invoke' => '$bag($turns)',
    'magic_property' => '$bag->b = $bag->a',
    'magic_call' => '$bag->missing($turns)',
    'to_string' => '"a $bag"',
    'array_access' => '$bag["b"] = $bag["a"]',
    'hooks' => '$gauge->level = $gauge->percent % 7',
    'static_return' => '$price->plus($price)',
    'clone' => 'clone $plain',
    'enum' => 'Size::from($code)->value',
    'dynamic_properties' => 'point($turns)',
    'object_cast' => '(array) (object) $options',
    'foreach_aggregate' => 'total($bag)',
    'foreach_object' => 'total($plain)',
    'foreach_reference' => 'negate($numbers)',
    'array_spread' => '[...$three, $turns]',
    'array_union' => '["b" => $turns] + $options',
    'array_comparison' => '[$turns, 1] <=> [5, 2]',
    'string_to_int' => '(int) $digits',
    'numeric_string' => '$digits + $turns',
    'int_to_string' => '(string) ($turns + 1000)',
    'power' => '1.5 ** $turns + $turns ** 2',
    'globals' => '$GLOBALS["argc"]',
    'silence' => '@$three[$turns + 3]',
    'object_storage' => '[$storage[$plain] = $turns, $storage[$plain]]',
    'weak_map' => '[$weak[$plain] = $turns, $weak[$plain]]',
    'queue' => '[$queue[] = $turns, $queue->dequeue()]',
    'fixed_array' => '$fixed[1] = $fixed[2]',
];
