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

    public function with(int $cents): static
    {
        return clone($this, ['cents' => $cents]);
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

final class Levels
{
    public const int LOW = 1;
    public const int HIGH = 2;

    public static function named(string $name): int
    {
        $levels = ['a' => self::LOW, 'b' => self::HIGH, 'c' => self::LOW + self::HIGH, 'l' => PHP_INT_SIZE];
        return $levels[$name];
    }
}

final class Link
{
    public ?Link $other = null;
}

final class LateValue
{
    public int $amount;

    public function __construct() { unset($this->amount); }
    public function __get(string $name): int { return $this->amount = 5; }
}

/** @implements IteratorAggregate<int, int> */
final class Pair implements IteratorAggregate
{
    public function getIterator(): Generator { return count_to(2); }
}

/** @implements Iterator<int, int> */
final class Countdown implements Iterator
{
    private int $left = 0;

    public function rewind(): void { $this->left = 3; }
    public function valid(): bool { return $this->left > 0; }
    public function key(): int { return 3 - $this->left; }
    public function current(): int { return $this->left; }
    public function next(): void { $this->left--; }
}

/** The numbers that wait, each under its place in the line. */
final class Line
{
    /** @var array<int, int> */
    private array $waiting = [0, 0, 0, 0];
    private int $head = 0;

    public function advance(int $number): int
    {
        $this->waiting[] = $number;
        unset($this->waiting[$this->head++]);
        return count($this->waiting);
    }
}

interface Ranked
{
    public function rank(): int;
}

/** @return list<Ranked> objects that each have a class of their own */
function of_many_classes(int $count): array
{
    $source = 'return new class implements Ranked { public function rank(): int { return %d; } };';
    return array_map(fn (int $rank): Ranked => eval(sprintf($source, $rank)), range(1, $count));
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

/** @return Generator<int, int> */
function count_to(int $last): Generator
{
    for ($number = 1; $number <= $last; $number++) yield $number;
}

/**
 * @param array<string, int> $record
 * @return array<string, int>
 */
function changed(array $record, int $number): array
{
    $record['b'] = $number;
    return $record;
}

/**
 * @param array<string, int> $record
 * @return array<string, int>
 */
function without(array $record, string $key): array
{
    unset($record[$key]);
    return $record;
}

function raise(int &$number): int
{
    return ++$number;
}

/** @return array<string, int> */
function compacted(int $first, int $second): array
{
    return compact('first', 'second');
}

/** @param array<string, int> $variables */
function extracted(array $variables): int
{
    extract($variables);
    return $a + $b + $c;
}

/** @return array<string, int> */
function defined_variables(int $first, int $second): array
{
    return get_defined_vars();
}

function forward(): int
{
    return call_user_func_array('add', func_get_args());
}

function accept(callable $callback): bool
{
    return true;
}

function cycle(): bool
{
    $link = new Link();
    $link->other = new Link();
    $link->other->other = $link;
    return true;
}

/** @param ArrayAccess<object, int> $table */
function enter_and_leave(ArrayAccess $table, object $key): bool
{
    $table[$key] = 1;
    unset($table[$key]);
    return true;
}

function new_name(): string
{
    static $count = 0;
    return 'NAME_' . $count++;
}

$sizes = ['usual' => 6];
$objects = [
    'bag' => $bag = new Bag(), 'price' => new Price(5), 'gauge' => new Gauge(), 'plain' => new Record(),
    'method' => 'next', 'field' => 'id', 'class' => Price::class, 'function' => 'add', 'pair' => [$bag, 'next'],
    'three' => [1, 2, 3], 'options' => ['a' => 1, 'b' => 2, 'c' => 3], 'digits' => '345', 'code' => 'l',
    'storage' => new SplObjectStorage(), 'weak' => new WeakMap(), 'queue' => new SplQueue(),
    'fixed' => new SplFixedArray(8), 'scratch' => new SplFixedArray(0), 'stack' => new SplStack(), 'line' => new Line(),
    'wrapped' => new ArrayObject(['a' => 1]), 'aggregate' => new Pair(), 'countdown' => new Countdown(),
    'same_price' => new Price(5), 'dynamic' => point(1), 'decoded' => json_decode('{"id":1,"name":"a"}', true),
    'wide' => (object) array_fill_keys(array_map(fn (int $n): string => "key$n", range(1, 200)), 1),
    'hundreds' => range(1, 500), 'long' => str_repeat('text ', 20_000), 'ranked' => of_many_classes(48),
    'grid' => ['0,l' => 1, '1,l' => 2, '2,l' => 3, '3,l' => 4], 'pairs' => [[1, 'a'], [2, 'b'], [1, 'a'], [3, 'c']],
    'stored' => serialize([new Price(5), new Price(6), ['a' => 1]]),
    'constant' => 'Levels::HIGH', 'absent' => 'Absent', 'variable' => 'turns', 'template' => __DIR__ . '/template.php',
    'parameter' => new ReflectionParameter('add', 0),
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
    'fixed_array_resize' => '$scratch->setSize($turns & 63)',
    'queue_count' => 'count($queue) + (int) $queue->isEmpty()',
    'stack' => '[$stack->push($turns), $stack->top(), $stack->pop()]',
    'array_object' => '$wrapped["b"] = $wrapped["a"] + count($wrapped)',
    'object_storage_unset' => 'enter_and_leave($storage, $price)',
    'weak_map_new_key' => '$weak[new Link()] = $turns',

    'record_copy' => 'changed($options, $turns)',
    'record_unset' => 'without($options, "b")',
    'decoded_record' => '$decoded["id"] + strlen($decoded["name"])',
    'element_by_reference' => 'raise($options["a"])',
    'joined_key' => '$grid[($turns & 3) . "," . $code]',
    'interpolated_key' => 'isset($grid["$turns,$code"])',
    'literal_of_constants' => 'Levels::named($code)',
    'union_assignment' => 'count($options += ["k$turns" => 1])',
    'pop_string_key' => '[$options["last"] = $turns, array_pop($options)]',
    'queue_by_index' => '$line->advance($turns)',
    'unique_rows' => 'array_unique($pairs, SORT_REGULAR)',
    'walk_recursive' => 'array_walk_recursive($pairs, fn (int|string &$item): int => $item = 1)',
    'empty_concatenation' => 'strlen("" . $long)',
    'tokens' => '[strtok($text, " "), strtok(" "), strtok(" ")]',

    'dynamic_isset' => '[isset($dynamic->x), isset($dynamic->z)]',
    'dynamic_coalesce' => '$dynamic->z ?? $dynamic->y ?? 0',
    'dynamic_exists' => '[property_exists($dynamic, "x"), property_exists($dynamic, $field)]',
    'dynamic_clone' => 'clone $dynamic',
    'wide_object_cast' => '(array) $wide',
    'clone_with' => '$price->with($turns)',
    'object_comparison' => '$price == $same_price',
    'late_property' => '(new LateValue())->amount',
    'many_classes' => '$ranked[$turns % 48]->rank()',
    'cycle' => 'cycle()',

    'foreach_generator' => 'total(count_to(2))',
    'foreach_yielding_aggregate' => 'total($aggregate)',
    'foreach_iterator' => 'total($countdown)',
    'generator_spread' => '[...count_to(3)]',
    'generator_dropped' => 'count_to(3)->current()',
    'iterator_to_array' => 'iterator_to_array(count_to(3))',

    'long_spread' => 'gather(...$hundreds)',
    'named_spread' => 'add(...["third" => $turns, "first" => 1])',
    'forwarded_arguments' => 'forward($turns, 2)',
    'callable_type' => 'accept($pair)',
    'compact' => 'compacted($turns, 2)',
    'extract' => 'extracted($options)',
    'defined_variables' => 'defined_variables($turns, 2)',
    'variable_variable' => '$$variable',
    'error_handler' => '[set_error_handler($bag), restore_error_handler()]',
    'trace_as_string' => 'substr_count((new Exception())->getTraceAsString(), "\n") > 0',

    'class_by_name' => '[class_exists($class), class_exists($absent)]',
    'constant_by_name' => 'constant($constant)',
    'absent_constant' => 'defined("ABSENT")',
    'define' => 'define(new_name(), $turns)',
    'setting' => 'ini_get("precision")',
    'parameter_type' => '$parameter->getType()->getName()',
    'unserialize_objects' => 'unserialize($stored)',
    'realpath' => 'realpath($template)',
    'include' => 'include $template',
    'require_once' => '(bool) require_once $template',
    'eval' => 'eval("return \$turns + $turns;")',
];
