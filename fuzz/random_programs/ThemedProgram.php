<?php
declare(strict_types=1);

/** Writes a program of a few kernels over a random mix of themes. */
final class ThemedProgram
{
    /** The work of one program, in CostModel's unit. */
    private const BUDGET = 8_000_000;
    private const MIN_ROUNDS = 400;
    private const MAX_ROUNDS = 25_000;

    private readonly Grammar $core;
    private readonly Expander $expander;
    private readonly CostModel $costs;
    /** @var list<string> */
    private array $lines = ['<?php'];
    private int $lastId = 0;

    public function __construct()
    {
        $this->core = new Grammar(__DIR__ . '/core.grammar');
        $this->expander = new Expander($this->core);
        $this->costs = new CostModel();
    }

    public function program(): string
    {
        $paths = self::some(glob(__DIR__ . '/themes/*.grammar'), mt_rand(1, 3));
        $themes = array_map(fn(string $path): Grammar => new Grammar($path), $paths);
        $this->lines[] = '// Themes: ' . implode(', ', array_column($themes, 'name'));
        $this->expander->themes = $themes;
        foreach ([$this->core, ...$themes] as $grammar) {
            $this->declare($grammar);
        }
        $kernels = mt_rand(2, 4);
        for ($left = $kernels; $left > 0; $left--) {
            $this->expander->themes = self::some($themes, mt_rand(1, 2));
            $this->expander->wild = mt_rand(0, 2) === 0;
            $this->kernel($left === 1 && mt_rand(0, 1) === 0 ? 'toplevel' : 'kernel', self::BUDGET / $kernels);
        }
        return implode("\n", $this->lines) . "\n";
    }

    /**
     * @template T
     * @param list<T> $items
     * @return list<T>
     */
    private static function some(array $items, int $count): array
    {
        shuffle($items);
        return array_slice($items, 0, $count);
    }

    private function declare(Grammar $grammar): void
    {
        foreach ($grammar->rules['declare'] ?? [] as $code) {
            $this->write($this->expander->expandSmall($code));
        }
        for ($left = mt_rand(intdiv($grammar->definitions + 1, 2), $grammar->definitions); $left > 0; $left--) {
            $parts = explode(' ==> ', $this->numberedProduction($grammar, 'define'));
            $this->write($this->expander->expandSmall(array_shift($parts)));
            foreach ($parts as $part) {
                [$rule, $production] = explode(': ', $part, 2);
                $grammar->rules[$rule][] = $production;
            }
        }
    }

    /** Writes a kernel and the code that runs it, in which ROUNDS and LATE stand for numbers that depend on its cost. */
    private function kernel(string $rule, float $budget): void
    {
        $parts = explode(' ==> ', $this->numberedProduction($this->core, $rule));
        $first = count($this->lines);
        $cost = $this->write($this->expander->expand($parts[0]));
        if (isset($parts[1])) {
            $this->write($this->expander->expand("\$kernel = $parts[1]; #runs"));
            $budget /= 2;
        }
        $rounds = max(self::MIN_ROUNDS, min(self::MAX_ROUNDS, (int) ($budget / $cost * CostModel::KERNEL_ROUNDS)));
        $numbers = ['ROUNDS' => $rounds, 'LATE' => $rounds - mt_rand(20, intdiv($rounds, 5))];
        for ($line = $first; $line < count($this->lines); $line++) {
            $this->lines[$line] = strtr($this->lines[$line], $numbers);
        }
    }

    private function numberedProduction(Grammar $grammar, string $rule): string
    {
        return str_replace('#id', (string) ++$this->lastId, Expander::pick($grammar->rules[$rule]));
    }

    /** Adds the code to the program, and gives its cost. */
    private function write(string $code): float
    {
        $lines = Layout::lines(preg_replace('/(?<!function )\bnote\(/', 'note(__LINE__, ', $code));
        array_push($this->lines, ...$lines);
        return $this->costs->weigh($lines);
    }
}
