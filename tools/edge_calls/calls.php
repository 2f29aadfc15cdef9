<?php
// Writes calls of the built-ins from their signatures. Each is one line of PHP, to run after stage.php.

const DESCRIBES = false;
require __DIR__ . '/stage.php';
require __DIR__ . '/values.php';

// Their results depend on chance, the clock, files or the engine's own layout.
const IMPURE = '/rand|shuffle|uniqid|time$|^hash_(update_)?(hmac_)?(file|stream)$|_file$|^v?fprintf|^fscanf|Directory|File|^spl_object_'
    . '|getHash|__wakeup|^debug_zval|^memory_|^get_resource_id|^(get_defined_vars|compact|extract|gettimeofday|hash_(hmac_)?algos)$|^setlocale|^php_strip/';

function pick(array $choices): mixed { return $choices[mt_rand(0, count($choices) - 1)]; }
function chance(float $probability): bool { return mt_rand() < $probability * mt_getrandmax(); }

final class CallWriter
{
    private const MISCHIEFS = ['none', 'throw', 'free', 'free', 'meddle', 'meddle', 'reenter', 'suspend', 'abandon', 'sleep', 'exit', 'spin'];
    // What the language itself does with an object.
    private const USES = ['clone S::$o', 'S::$o = unserialize(serialize(S::$o))', 'var_dump(S::$o)', 'S::$o == clone S::$o',
        'iterator_count(S::$o)', 'S::$o[0] = new Dying()', 'S::$o->name = new Dying()', 'json_encode(S::$o)', '(string) S::$o'];

    private array $ordinary;
    private array $edges;
    private array $named;
    private array $objects;
    private array $found = [];
    private array $decks = [];

    // PHP itself does not survive all mischief, so calls that it is to repeat have little.
    public function __construct(private bool $is_pure)
    {
        [$this->ordinary, $this->edges, $this->named] = [ordinary_values(), edge_values(), named_values()];
        $is_usable = fn (string $class): bool => class_exists($class) && !($is_pure && preg_match('/^(M[io]n|Refl|Fiber|Exception)/', $class));
        $this->objects = array_filter(objects(), $is_usable, ARRAY_FILTER_USE_KEY);
    }

    // Each built-in has its own seed, so that a new one changes no other's calls.
    public function seed(int $seed): void
    {
        mt_srand($seed);
        $this->decks = [];
    }

    public function write(ReflectionFunctionAbstract $target, ?ReflectionClass $class): string
    {
        $steps = [];
        $callee = $class === null ? $target->name : "$class->name::$target->name";
        $meddling = 'null';
        if ($class !== null && $target->isConstructor() && ($this->is_pure || chance(0.5))) {
            $callee = "S::\$o = new $class->name";
        } elseif ($class !== null && !$target->isStatic()) {
            $steps[] = 'S::$o = ' . $this->receiver($class);
            for ($left = pick([0, 0, 1, 2, 4]); $left > 0; $left--) $steps[] = "step(fn () => {$this->any_use($class)})";
            $callee = "S::\$o->$target->name";
            $meddling = $this->any_use($class);
        }
        $arguments = $this->arguments($target, pick([0.2, 0.5, 0.8]));
        $parameters = $target->getParameters();
        foreach ($arguments as $position => $argument) {
            if (!($parameters[$position] ?? end($parameters))->isPassedByReference() && ($this->is_pure || chance(0.5))) continue;
            $steps[] = "S::\$v[$position] = $argument";
            $arguments[$position] = "S::\$v[$position]";
        }
        return sprintf("return attempt('%s', %d, function () { %s; }, fn () => %s(%s), fn () => %s);",
            pick($this->is_pure ? ['none', 'none', 'none', 'throw'] : self::MISCHIEFS), pick([1, 1, 1, 2, 2, 3, 5]),
            implode('; ', $steps), $callee, implode(', ', $arguments), $meddling);
    }

    private function any_use(ReflectionClass $class): string
    {
        $methods = $this->found["$class->name methods"] ??= array_values(array_filter($class->getMethods(ReflectionMethod::IS_PUBLIC),
            fn (ReflectionMethod $method): bool => !$this->is_pure || !($method->isConstructor() || preg_match(IMPURE, $method->name))));
        if (chance(0.2)) return pick(self::USES);
        $method = pick($methods);
        return "S::\$o->$method->name(...[" . implode(', ', $this->arguments($method, 0.15)) . '])';
    }

    private function receiver(ReflectionClass $class): string
    {
        $name = $class->name;
        if (chance(0.05) && !$this->is_pure) return "blank('$name')";
        if (!$class->isFinal() && chance(0.3)) return $this->subclass_instance($class);
        $is_made = $class->isInstantiable() && (!isset($this->objects[$name]) || chance(0.2));
        if ($is_made) return "new $name({$this->constructor_arguments($class)})";
        return $this->instance($name) ?? $this->subclass_instance($class);
    }

    private function constructor_arguments(ReflectionClass $class): string
    {
        $constructor = $class->getConstructor();
        return $constructor === null ? '' : '...[' . implode(', ', $this->arguments($constructor, 0.1)) . ']';
    }

    // Its own methods do mischief, and may give anything.
    private function subclass_instance(ReflectionClass $class): string
    {
        $methods = '';
        foreach ($class->getMethods() as $method) {
            $is_free = !$method->isFinal() && !$method->isStatic() && !$method->hasReturnType() && !str_starts_with($method->name, '__');
            if (!$method->isAbstract() && !($is_free && $method->getNumberOfParameters() < 3 && chance(0.2))) continue;
            $result = $method->isAbstract() || chance(0.2) ? $this->value_of('mixed', 0.3) : "parent::$method->name(...\$a)";
            $methods .= "#[ReturnTypeWillChange] function $method->name(...\$a) { mischief(); return $result; } ";
        }
        return "new class({$this->constructor_arguments($class)}) extends $class->name { $methods}";
    }

    private function instance(string $class): ?string
    {
        $fitting = $this->found[$class] ??= array_values(array_filter($this->objects,
            fn (string $other): bool => $class === 'object' || is_a($other, $class, true), ARRAY_FILTER_USE_KEY));
        return $fitting === [] ? null : pick(pick($fitting));
    }

    // `$edginess` is the chance of an edge value for each.
    private function arguments(ReflectionFunctionAbstract $function, float $edginess): array
    {
        $arguments = [];
        foreach ($function->getParameters() as $parameter) {
            // Most other values of these stand for the present.
            if ($this->is_pure && in_array($parameter->name, ['datetime', 'timestamp', 'baseTimestamp'])) {
                $arguments[] = $parameter->name === 'datetime' ? pick($this->named['^(datetime|modifier)$']) : $this->value_of('int', 0.5);
                continue;
            }
            if ($parameter->isOptional() && chance(0.2)) break;
            do $arguments[] = $this->argument($parameter, $edginess);
            while ($parameter->isVariadic() && chance(0.5));
        }
        return $arguments;
    }

    private function argument(ReflectionParameter $parameter, float $edginess): string
    {
        if (chance($edginess / 10)) return $this->value_of('mixed', 0.8);
        $named = $this->found["\$$parameter->name"] ??= array_find($this->named,
            fn (array $values, string $pattern): bool => preg_match("/$pattern/", $parameter->name) === 1) ?? [];
        $types = explode('|', str_replace('?', 'null|', (string) ($parameter->getType() ?? 'mixed')));
        $type = pick($types);
        if ($type === 'null') $type = pick($types);
        if ($named !== [] && !chance($edginess / 2)) {
            $value = pick($named);
            $kind = $value[0] === '[' ? 'array' : (is_numeric($value) ? 'int' : 'string');
            if ($type === $kind || $type === 'mixed') return $value;
        }
        if (!$parameter->hasType() && preg_match('/stream|context|handle|socket|resource|^(from|to)$/', $parameter->name)) $type = 'resource';
        return $this->value_of($type, $edginess);
    }

    private function value_of(string $type, float $edginess): string
    {
        if ($type === 'mixed') $type = pick(['null', 'bool', 'int', 'int', 'float', 'string', 'string', 'array', 'array', 'object', 'callable', 'resource']);
        if ($type === 'iterable') $type = pick(['array', 'Traversable']);
        if (!isset($this->ordinary[$type])) return $this->instance($type) ?? 'null';
        if (!chance($edginess)) return pick($this->ordinary[$type]);
        // Dealt like cards, so that a few dozen calls meet them all.
        if (empty($this->decks[$type])) {
            $this->decks[$type] = $this->edges[$type];
            shuffle($this->decks[$type]);
        }
        return array_pop($this->decks[$type]);
    }
}

// Gives a function or a method, with its class, under its name. `$names` are the functions and classes to keep.
function targets(?array $names): Generator
{
    $kept = fn (array $all): array => $names === null ? $all : array_intersect($all, $names);
    foreach ($kept(get_defined_functions()['internal']) as $name) yield $name => [new ReflectionFunction($name), null];
    foreach ($kept(get_declared_classes()) as $name) {
        $class = new ReflectionClass($name);
        foreach ($class->isInternal() ? $class->getMethods(ReflectionMethod::IS_PUBLIC) : [] as $method) {
            if ($method->class === $name) yield "$name::$method->name" => [$method, $class];
        }
    }
}

function write_calls(float $count, int $seed, string $only, ?array $pure_names): Generator
{
    $writer = new CallWriter($pure_names !== null);
    foreach (targets($pure_names) as $name => [$target, $class]) {
        if (!preg_match("~$only~", $name) || ($pure_names !== null && preg_match(IMPURE, $name))) continue;
        $writer->seed(crc32("$seed $name"));
        for ($left = $count; $left >= 1 || ($left > 0 && chance($left)); $left--) yield $writer->write($target, $class);
    }
}
