<?php
declare(strict_types=1);

/** Replaces the rule names and alternatives in a production with random code. */
final class Expander
{
    /** A theme's productions for these rules use the variables of its setup, so they fit only in a kernel. */
    private const KERNEL_RULES = ['int', 'float', 'cond', 'stmt'];

    /** @var list<Grammar> */
    public array $themes = [];
    public bool $wild = false;

    private bool $plain = false;
    private bool $small = false;
    /** @var array<string, int> how many expansions of each rule are under way */
    private array $nesting = [];

    public function __construct(private readonly Grammar $core) {}

    /** @param list<string> $choices */
    public static function pick(array $choices): string
    {
        return $choices[mt_rand(0, count($choices) - 1)];
    }

    public function expand(string $text): string
    {
        $text = preg_replace_callback('/`([^`]*)`/', fn(array $m): string => trim(self::pick(explode('~', $m[1]))), $text);
        return preg_replace_callback('/#([a-z]+)/', fn(array $m): string => $this->rule($m[1]), $text);
    }

    /** Expands code that sees only `$x` and `$y`. */
    public function expandSmall(string $text): string
    {
        return $this->expandPlain($text, small: true);
    }

    private function expandPlain(string $text, bool $small): string
    {
        $outer = [$this->plain, $this->small];
        [$this->plain, $this->small] = [true, $small];
        $text = $this->expand($text);
        [$this->plain, $this->small] = $outer;
        return $text;
    }

    private function rule(string $name): string
    {
        return match ($name) {
            'plain' => $this->expandPlain('#int', $this->small),
            'pure' => $this->expandSmall('#int'),
            'steps' => $this->expandSmall(str_repeat('#stmt ', mt_rand(0, 2))),
            'setup', 'report' => $this->everyProduction($name),
            'depth' => (string) ($this->nesting['stmt'] ?? 0),
            default => $this->anyProduction($name),
        };
    }

    private function everyProduction(string $name): string
    {
        $lists = array_map(fn(Grammar $grammar): array => $grammar->rules[$name] ?? [], [$this->core, ...$this->themes]);
        return $this->expand(implode(' ', array_merge(...$lists)));
    }

    private function anyProduction(string $name): string
    {
        $this->nesting[$name] ??= 0;
        $ends = $this->nesting[$name] >= mt_rand(1, 2);
        $common = $this->productions($this->core, $name, $ends);
        $themed = [];
        if (!$this->plain || !in_array($name, self::KERNEL_RULES, true)) {
            foreach ($this->themes as $theme) {
                array_push($themed, ...$this->productions($theme, $name, $ends));
            }
        }
        $choices = $themed && (!$common || mt_rand(0, 9) < 7) ? $themed : $common;
        $this->nesting[$name]++;
        $text = $this->expand(self::pick($choices ?: throw new LogicException("No rule #$name")));
        $this->nesting[$name]--;
        return $text;
    }

    /** @return list<string> */
    private function productions(Grammar $grammar, string $name, bool $ends): array
    {
        $rules = $grammar->rules;
        $variant = $this->small && isset($rules["$name small"]) ? "$name small" : $name;
        if ($ends && isset($rules["$variant end"])) {
            return $rules["$variant end"];
        }
        $all = [...$rules[$variant] ?? [], ...$this->wild ? $rules["$variant wild"] ?? [] : []];
        // A theme needs no "end" variant of a core rule: those of its productions that do not nest serve as one.
        return $ends && isset($this->core->rules["$variant end"]) ? array_values(preg_grep('/#(int|val|cond|block|stmt)/', $all, PREG_GREP_INVERT)) : $all;
    }
}
