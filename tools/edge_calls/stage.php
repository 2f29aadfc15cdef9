<?php
// What a written call stands on: its awkward values, the mischief that they do, and the description of its outcome.
// It runs on minphp and on PHP alike.

// What the call in progress uses, kept where mischief can reach it.
final class S
{
    public static mixed $o = null;              // the receiver
    public static mixed $v = [];                // arguments
    public static mixed $held = [];             // what the references in an argument lead to
    public static ?Closure $call = null;
    public static ?Closure $meddle = null;      // another call on the receiver
    public static string $mischief = 'none';
    public static int $patience = PHP_INT_MAX;  // turns of the script's own code before the mischief
    public static array $warnings = [];
}

// All of the script's code that a built-in can reach comes here.
function mischief(mixed $result = null): mixed
{
    if (--S::$patience !== 0) return $result;
    match (S::$mischief) {
        'throw' => throw new LogicException('mischief'),
        'free' => free_everything(),
        'meddle' => step(S::$meddle),
        'reenter' => step(S::$call),
        'suspend', 'abandon' => Fiber::suspend(),
        'sleep' => usleep(1),
        'exit' => exit(),
        'spin' => spin(),
        'none' => null,
    };
    return $result;
}

function free_everything(): void
{
    step(S::$meddle);
    foreach ([&S::$held, &S::$v] as $values) {
        foreach (is_array($values) ? $values : [] as $value) {
            if (is_resource($value)) step(fn (): bool => fclose($value));
        }
    }
    unset($values, $value);
    foreach (S::$held as &$value) $value = null;
    foreach (S::$v as &$value) $value = null;
    S::$o = null;
    gc_collect_cycles();
}

function spin(): never
{
    for (;;);
}

function step(Closure $step): void
{
    try {
        $step();
    } catch (Throwable) {
    }
}

#[AllowDynamicProperties]
class Sly implements Countable, ArrayAccess, JsonSerializable
{
    public int $number = 1;
    protected array $list = [1, 2];
    private string $text = 'private';

    public function __toString(): string { return mischief(fresh('sly')); }
    public function __invoke(mixed ...$arguments): mixed { return mischief(1); }
    public function __get(string $name): mixed { return mischief(fresh('got')); }
    public function __isset(string $name): bool { return mischief(true); }
    public function __serialize(): array { return mischief(['number' => 2]); }
    public function __unserialize(array $data): void { mischief(); }
    public function __debugInfo(): array { return mischief(['number' => 3]); }
    public function __clone(): void { mischief(); }
    public function count(): int { return mischief(2); }
    public function jsonSerialize(): mixed { return mischief([fresh('json')]); }
    public function offsetExists(mixed $offset): bool { return mischief(true); }
    public function offsetGet(mixed $offset): mixed { return mischief(fresh('element')); }
    public function offsetSet(mixed $offset, mixed $value): void { mischief(); }
    public function offsetUnset(mixed $offset): void { mischief(); }
}

class SlyIterator implements RecursiveIterator
{
    private int $position = 0;

    public function __construct(private int $size = 3, private int $depth = 2) {}
    public function rewind(): void { $this->position = mischief(0); }
    public function valid(): bool { return mischief($this->position < $this->size); }
    public function current(): mixed { return mischief(fresh("item $this->position")); }
    public function key(): mixed { return mischief($this->position); }
    public function next(): void { $this->position += mischief(1); }
    public function hasChildren(): bool { return mischief($this->depth > 0); }
    public function getChildren(): ?RecursiveIterator { return mischief(new self($this->size, $this->depth - 1)); }
}

class Dying
{
    public function __toString(): string { return 'dying'; }
    public function __destruct() { if (S::$mischief !== 'throw') mischief(); }
}

#[Attribute]
#[Plain(1)]
class Plain
{
    const int ONE = 1;
    public static int $shared = 1;
    public string $hooked { get => mischief('hooked'); }
    public int $unset;

    public function __construct(public readonly int $id = 1, public mixed $name = 'name') { mischief(); }
    public function method(int|string $a = self::ONE, (Countable&Traversable)|null &$b = null): mixed { return mischief($a); }
}

enum Suit: string
{
    case Hearts = 'h';
}

// A string that is counted, and so can be freed.
function fresh(string $text): string { return "$text." . S::$mischief; }
function huge(string $unit): string { return str_repeat($unit, intdiv(1 << 20, strlen($unit))); }

function items(int $count): Generator
{
    for ($i = 0; $i < $count; $i++) yield mischief($i);
    return 'done';
}

function started(Generator $generator): Generator
{
    $generator->current();
    return $generator;
}

function parked(): Fiber
{
    $fiber = new Fiber(fn (): mixed => mischief(Fiber::suspend()));
    $fiber->start();
    return $fiber;
}

function recursive(): array
{
    $array = [1, 'self' => null];
    $array['self'] = &$array;
    return $array;
}

function circular(): object
{
    $object = new stdClass();
    return $object->self = $object;
}

function deep(): array
{
    for ($array = [], $i = 0; $i < 30_000; $i++) $array = [$array];
    return $array;
}

// It is small, but has 2^50 leaves.
function doubling(): array
{
    for ($array = ['leaf'], $i = 0; $i < 50; $i++) $array = [$array, $array];
    return $array;
}

// Small in memory, but 100 GB to read through if the value is huge. Neighbours are equal without being shared.
function twins(mixed $value): array
{
    for ($array = [$value, unserialize(serialize($value))]; count($array) < 100_000;) $array = [...$array, ...$array];
    return $array;
}

function holes(): array
{
    $array = range(0, 9);
    unset($array[0], $array[4], $array[9]);
    return $array;
}

function references(mixed ...$values): array
{
    $array = [];
    foreach ($values as $key => $value) {
        S::$held[] = $value;
        $array[$key] = &S::$held[array_key_last(S::$held)];
    }
    return $array;
}

/** @return resource */
function memory(string $text, string $name = 'php://memory'): mixed
{
    $stream = fopen($name, 'r+');
    fwrite($stream, $text);
    rewind($stream);
    return $stream;
}

/** @return resource */
function closed(): mixed
{
    fclose($stream = memory(''));
    return $stream;
}

// Its constructor has not run.
function blank(string $class): object { return new ReflectionClass($class)->newInstanceWithoutConstructor(); }

function filled(object $container, string $method, array ...$calls): object
{
    foreach ($calls as $arguments) $container->$method(...$arguments);
    return $container;
}

function describe(mixed $value, int &$room): string
{
    if (--$room < 0) return '...';
    if (is_string($value)) {
        $value = preg_replace(['/(?<=#|stack size of )\d+/', '/@anonymous\K\0.*?\$[0-9a-f]+/'], '', $value);
        return '"' . addcslashes(substr($value, 0, 300), "\0..\37\\\177..\377") . '"' . (strlen($value) > 300 ? crc32($value) : '');
    }
    if ($value instanceof Throwable) return get_debug_type($value) . ' ' . describe($value->getMessage(), $room);
    if ($value instanceof Closure) return 'Closure';
    if (is_object($value)) return get_debug_type($value) . describe((array) $value, $room);
    if (!is_array($value)) return is_scalar($value) ? var_export($value, true) : get_debug_type($value);
    $text = count($value) . '[';
    foreach ($value as $key => $element) {
        if ($room > 0) $text .= describe($key, $room) . ':' . describe($element, $room) . ' ';
    }
    return "$text]";
}

function outcome(int $patience): mixed
{
    S::$patience = $patience;
    try {
        return (S::$call)();
    } catch (Throwable $error) {
        return $error;
    }
}

// So that file names and the ids of resources are the same on both engines.
function perform(string $line): mixed
{
    while (DESCRIBES && get_resource_id(memory('')) < 10);
    return eval($line);
}

// What the call gives, warns of, prints, and leaves in its arguments.
function attempt(string $mischief, int $patience, Closure $prepare, Closure $call, Closure $meddle): string
{
    [S::$mischief, S::$call, S::$meddle] = [$mischief, $call, $meddle];
    set_error_handler(function (int $level, string $message): void {
        if (count(S::$warnings) < 5) S::$warnings[] = $message;
        mischief();
    });
    spl_autoload_register(function (string $name): void {
        if (mischief($name) === 'Late') eval('class Late { static function method() { return mischief(1); } }');
    });
    if (DESCRIBES) ob_start();
    try {
        $prepare();
    } catch (Throwable $error) {
        $room = 1;
        return describe($error, $room);
    }

    if ($mischief === 'suspend' || $mischief === 'abandon') {
        $GLOBALS['fiber'] = new Fiber(outcome(...));
        $GLOBALS['fiber']->start($patience);
        free_everything();
        if ($mischief === 'suspend' && $GLOBALS['fiber']->isSuspended()) $GLOBALS['fiber']->resume();
        return '';
    }
    if ($mischief === 'sleep') {
        go(outcome(...), $patience);
        free_everything();
        return '';
    }
    $result = outcome($patience);
    step($meddle);
    if (!DESCRIBES) return '';
    S::$patience = PHP_INT_MAX;
    $parts = [$result, S::$warnings, ob_get_clean(), S::$v];
    return implode("\t", array_map(function (mixed $part): string {
        $room = 100;
        return describe($part, $room);
    }, $parts));
}
