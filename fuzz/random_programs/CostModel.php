<?php
declare(strict_types=1);

/** Guesses the work that code does, in words of source executed, so that a kernel gets a fitting number of rounds. */
final class CostModel
{
    public const KERNEL_ROUNDS = 100;
    private const INNER_ROUNDS = 4;
    private const CALL = 6;
    /** Words that run code which the line does not name: a fiber, a generator, a magic method, a destructor or a closure. */
    private const HIDDEN = ['resume' => 300, 'send' => 40, 'bag' => 70, 'Countdown' => 50, 'Noisy' => 40, 'fn' => 30, 'fn2' => 30];

    /** @var array<string, float> the cost of the dearest function or method of each name */
    private array $functions = [];

    /**
     * Gives the cost of these lines, with KERNEL_ROUNDS rounds of a kernel's loop, and learns the functions among them.
     * @param list<string> $lines as Layout gives them
     */
    public function weigh(array $lines): float
    {
        $total = 0.0;
        $repeats = [1.0]; // by indentation
        [$function, $functionLevel, $before] = [null, 0, 0.0];
        foreach ($lines as $line) {
            $level = intdiv(strspn($line, ' '), 2);
            if ($function !== null && $level <= $functionLevel) {
                $this->functions[$function] = max($this->functions[$function] ?? 0, $total - $before);
                $function = null;
            }
            if (preg_match('/function &?(\w+)\(.*\{$/', $line, $match)) {
                [$function, $functionLevel, $before] = [$match[1], $level, $total];
                $repeats[$level + 1] = $repeats[$level];
                continue;
            }
            $isLoop = preg_match('/^ *(for|foreach|while|do) /', $line);
            $isKernel = $isLoop && preg_match('/\$rounds|do \{/', $line);
            $repeats[$level + 1] = $repeats[$level] * match (true) {
                (bool) $isKernel => self::KERNEL_ROUNDS,
                (bool) $isLoop => self::INNER_ROUNDS,
                (bool) preg_match('/if \(\$i (=== \$at|% \d\d+ ===)/', $line) => 0.01,
                default => 1,
            };
            $total += $this->lineCost($line) * $repeats[$level + (int) $isKernel];
        }
        return $total;
    }

    private function lineCost(string $line): float
    {
        $cost = preg_match_all('/\w+/', $line, $words);
        foreach ($words[0] as $word) {
            $cost += self::HIDDEN[$word] ?? 0;
        }
        preg_match_all('/(\w+)\(/', $line, $calls);
        foreach ($calls[1] as $name) {
            $cost += self::CALL + ($this->functions[$name] ?? 0);
        }
        return $cost;
    }
}
