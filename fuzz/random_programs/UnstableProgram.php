<?php
declare(strict_types=1);

/** Writes a program whose variables change type all the time, with a try block around each statement. */
final class UnstableProgram
{
    private const VARIABLES = ['$a', '$b', '$c', '$d', '$e'];
    private const FUNCTIONS = 4;

    private int $function = 0;
    private int $loops = 0;
    private bool $inGenerator = false;
    private bool $inMethod = false;

    /** @param list<string> $choices */
    private function pick(array $choices): string
    {
        return $choices[mt_rand(0, count($choices) - 1)];
    }

    private function literal(): string
    {
        return mt_rand(0, 2) > 0 ? (string) mt_rand(0, 9) : $this->pick([
            '(-3)', '64', '255', '1000003', '0xffffffff', 'PHP_INT_MAX', 'PHP_INT_MIN', '0.5', '(-2.25)', '1e10',
            '"7"', '"x"', '"key"', '""', 'null', 'true', 'false', 'LIMIT', 'Base::STEP',
        ]);
    }

    private function key(): string
    {
        return $this->pick(['0', '1', '2', '$i % 4', '$i & 7', '"key"', '"x"', '"k" . $i % 3', '$i % 2 ? 1 : "x"']);
    }

    private function place(): string
    {
        $object = $this->inMethod && mt_rand(0, 1) === 0 ? '$this' : $this->pick(['$o', '$p']);
        return match (mt_rand(0, 13)) {
            0, 1 => "\$list[{$this->key()}]",
            2 => "\$grid[\$i % 2][{$this->key()}]",
            3 => "{$object}->" . $this->pick(['any', 'int', 'float']),
            4 => "{$object}->items[{$this->key()}]",
            5 => $this->pick(['$bag->x', '$bag->y', 'Base::$shared']),
            default => $this->pick(self::VARIABLES),
        };
    }

    private function call(int $depth): string
    {
        $x = $this->expression($depth);
        $y = $this->expression($depth);
        $earlier = $this->function > 0 && $this->loops < 2 ? 'f' . mt_rand(0, $this->function - 1) . "($x, $y, 2)" : "pair($x)";
        return $this->pick([
            $earlier, "\$o->mix($x)", "\$p->mix($x)", "\$closure($x)", "Base::twice($x)", "typed($x)", "pair($x, $y)",
            "intdiv((int) $x, 7)", "min($x, $y)", "max($x, $y)", "abs($x)", 'count($list)', 'strlen($text)', "is_int($x)",
            "ord(\$text[\$i % 3])", "chr((int) $x & 63 | 64)", '$steps->current()', "\$steps->send($x)", '$steps->key()',
            "(new Child($x))->any", "(new Pair($x, $y))->left()", '$o->int()', '$p->kind()', "total(few($x, $y))", "risky($x)",
            "array_sum(array_map(\$closure, [$x, 2]))",
        ]);
    }

    private function condition(int $depth): string
    {
        $comparison = $this->pick(['<', '<=', '>', '>=', '==', '!=', '===', '!==']);
        return match (mt_rand(0, 8)) {
            0 => "isset({$this->place()})",
            1 => '$i % ' . mt_rand(2, 9) . ' === 0',
            2 => '$o instanceof Child',
            3 => "!{$this->expression($depth)}",
            4 => "({$this->condition($depth - 1)}) {$this->pick(['&&', '||'])} \$i > 3",
            default => "{$this->expression($depth)} $comparison {$this->expression($depth)}",
        };
    }

    private function expression(int $depth): string
    {
        if ($depth-- <= 0) {
            return match (mt_rand(0, 5)) { 0, 1 => $this->literal(), 2 => '$i', default => $this->place() };
        }
        $x = $this->expression($depth);
        $y = $this->expression($depth - mt_rand(0, 1));
        return match (mt_rand(0, 15)) {
            0, 1, 2, 3 => "($x {$this->pick(['+', '-', '*', '+'])} $y)",
            4, 5 => "((int) $x {$this->pick(['&', '|', '^', '%', '>>', '<<'])} (int) $y)",
            6 => "($x / $y)",
            7 => "({$this->condition($depth)} ? $x : $y)",
            8 => "({$this->place()} ?? $x)",
            9 => "({$this->pick(['(int)', '(float)', '-'])} $x)",
            10 => "substr($x . $y, 0, 4)",
            11 => "match ((int) $x & 7) { 0, 1 => $y, 2 => 2.5, 5 => 'five', default => \$i }",
            12 => "({$this->condition($depth)})",
            default => $this->call($depth - 1),
        };
    }

    private function block(int $depth): string
    {
        $text = '';
        for ($count = mt_rand(1, 4); $count > 0; $count--) {
            $text .= "try { {$this->statement($depth)} } catch (Error \$error) { note(get_class(\$error)); }\n";
        }
        return "{\n$text}";
    }

    private function loop(int $depth): string
    {
        $this->loops++;
        $variable = $this->pick(self::VARIABLES);
        $counter = "\$n$this->loops";
        $text = $this->pick([
            "for ($counter = 0; $counter < 3; $counter++) ", "foreach (\$list as \$k => $variable) ",
            "foreach (walk(\$grid) as \$k => $variable) ", "foreach (\$grid[0] as &$variable) ",
        ]) . $this->block($depth);
        $this->loops--;
        return $text;
    }

    private function statement(int $depth): string
    {
        $value = $this->expression(mt_rand(0, 2));
        $variable = $this->pick(self::VARIABLES);
        return match (mt_rand($depth > 0 ? 0 : 4, 21)) {
            0, 1 => "if ({$this->condition(1)}) {$this->block($depth - 1)} else {$this->block($depth - 1)}",
            2 => $this->loops < 2 ? $this->loop($depth - 1) : '',
            3 => "try {$this->block($depth - 1)} finally { note($variable); }",
            4 => "{$this->place()}{$this->pick(['++', '--'])};",
            // When such an operator throws, PHP sets a typed property to 0, so the operand is always a number.
            5, 6 => "{$this->place()} {$this->pick(['+=', '-=', '*=', '??='])} {$this->pick(['(int)', '(float)'])} $value;",
            7 => "\$text = substr(\$text, -9); \$text .= $value;",
            8 => "if (count(\$list) < 9 && $this->loops === 0) \$list[] = $value;",
            9 => "bump({$this->place()});",
            10 => $this->pick(['[$o, $p] = [$p, $o];', "\$o = new Child($value);", '$p = new Base($i);', '$p = clone $o;']),
            11 => $this->pick(['$copy = $list;', '$copy = $grid;', "unset(\$list[{$this->key()}]);", "unset($variable);"]),
            12 => mt_rand(0, 3) === 0 ? "$variable = &{$this->place()};" : "$variable = \$i;",
            13 => $this->inGenerator ? "$variable = yield \$i => $value;" : '$steps->next();',
            14 => "note($value);",
            15 => "for (\$j = 0; \$j < 9; \$j++) { $variable = {$this->pick(self::VARIABLES)} {$this->pick(['+', '-', '*'])} \$j; }",
            default => "{$this->place()} = $value;",
        };
    }

    private function body(string $rounds): string
    {
        return '$c = 1; $d = 2.5; $e = 3; $list = [1, 2, 3]; $grid = [[0, 1, "key" => 2], [1.5, 2, "x" => 3]]; $text = "abc";'
            . ' $o = new Base(1); $p = new Child(2); $bag = new stdClass; $bag->x = 1; $steps = steps(); $copy = null;'
            . " \$closure = function (\$x) use (&\$c, \$e) { return \$c = \$x ?: \$e; };\n"
            . "for (\$i = 0; \$i < $rounds; \$i++) { {$this->block(2)} {$this->block(1)} }\n"
            . "note([\$a ?? 0, \$b ?? 0, \$c ?? 0, \$list, \$grid, \$copy, \$text, \$o, \$p, \$bag]);\n";
    }

    public function program(): string
    {
        $text = <<<'PHP'
            <?php
            const LIMIT = 40;
            $hash = 0;
            function note($value) { $GLOBALS['hash'] = crc32($GLOBALS['hash'] . print_r($value, true) . gettype($value)); }
            set_error_handler(function ($level) { $GLOBALS['levels'][$level] = true; });
            class Base {
                const STEP = 3;
                public static $shared = 0;
                public int $int = 0;
                public float $float = 0.5;
                public array $items = [0, 1];
                public function __construct(public $any) {}
                public function mix($x) { return $this->int + $x; }
                public function int(): int { return $this->int; }
                public function kind() { return 1; }
                public static function twice($x) { return static::STEP * $x; }
            }
            class Child extends Base {
                public function mix($x) { return $this->any ?? parent::mix($x); }
                public function kind() { return 2.5; }
                public function __destruct() { $GLOBALS['ended'] = ($GLOBALS['ended'] ?? 0) + 1; }
            }
            final class Pair {
                public function __construct(private $left, public readonly float $right) {}
                public function left(): int|float { return $this->left; }
            }
            function few($x, $y) { yield $x; if ($y) return $y; yield 1; }
            function total(Generator $g) { $sum = 0; foreach ($g as $x) $sum += $x; return $sum + $g->getReturn(); }
            function risky($x) {
                try { return $x > 3 ? throw new LogicException() : $x; } catch (LogicException $e) { return $e->getTrace()[0]['args'][0]; }
            }
            function typed(int $x): float { return $x; }
            function pair($x, $y = 5) { return $x > $y ? $x : $y; }
            function bump(&$x) { $x++; }
            function steps() { for ($n = 0;; $n++) { $sent = yield $sent ?? $n; } }
            function walk($node) { if (is_array($node)) { foreach ($node as $child) yield from walk($child); } else { yield $node; } }

            PHP;
        for (; $this->function < self::FUNCTIONS; $this->function++) {
            $text .= "function f$this->function(\$a, \$b, int \$rounds) {\n{$this->body('$rounds')}return \$a ?? 0; }\n";
        }
        $this->function = 0;
        $this->inMethod = true;
        $text .= "class Runner extends Base { function run(\$a, \$b) {\n{$this->body('30')}} }\n";
        $this->inMethod = false;
        $this->inGenerator = true;
        $text .= "function produce(\$a, \$b) {\n{$this->body('30')}yield; }\n";
        $this->inGenerator = false;
        foreach (['f0(1, 2, 60)', 'f0(1.5, "2", 20)', 'f1(3, 4, 40)', 'f2(5, 6, 20)', 'f3(7, 8, 10)', '(new Runner(1))->run(1, 2)'] as $call) {
            $text .= "note($call); echo \$hash, \"\\n\";\n";
        }
        return $text . "foreach (produce(1, 2) as \$k => \$v) note([\$k, \$v]); echo \$hash, \"\\n\";\n"
            . "\$a = \$b = 1;\n{$this->body('50')}echo \$hash, \"\\n\";\n";
    }
}
