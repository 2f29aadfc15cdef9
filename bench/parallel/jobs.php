<?php
// minphp bench/parallel/jobs.php: two CPU-bound jobs at once against one after the other, and what a job costs.
// It needs two idle cores.
use function Minphp\parallel;

function count_primes(int $limit): int {
    $count = 0;
    for ($n = 2; $n < $limit; $n++) {
        for ($divisor = 2; $divisor * $divisor <= $n; $divisor++) {
            if ($n % $divisor === 0) continue 2;
        }
        $count++;
    }
    return $count;
}

function count_words(int $rounds): int {
    for ($total = 0; $rounds > 0; $rounds--) {
        $counts = [];
        for ($i = 0; $i < 20_000; $i++) {
            $word = 'w' . ($i * 7919) % 5003;
            $counts[$word] = ($counts[$word] ?? 0) + 1;
        }
        arsort($counts);
        $total += count($counts);
    }
    return $total;
}

function best_seconds(Closure $work): float {
    for ($best = INF, $run = 0; $run < 5; $run++) {
        $start = hrtime(true);
        $work();
        $best = min($best, (hrtime(true) - $start) / 1e9);
    }
    return $best;
}

foreach (['count_primes' => 2_000_000, 'count_words' => 300] as $work => $size) {
    $in_turn = best_seconds(fn (): int => $work($size) + $work($size));
    $at_once = best_seconds(function () use ($work, $size): void {
        $group = new Minphp\TaskGroup();
        $group->go(parallel(...), $work, $size);
        $group->go(parallel(...), $work, $size);
        $group->wait();
    });
    printf("%-12s  two plain calls %.3f s, two jobs %.3f s: %.2fx\n", $work, $in_turn, $at_once, $in_turn / $at_once);
}

$empty_jobs = best_seconds(function (): void {
    for ($i = 0; $i < 2000; $i++) parallel(fn (): int => $i);
});
printf("an empty job: %.0f us\n", $empty_jobs / 2000 * 1e6);

foreach ([10_000, 100_000] as $count) {
    $rows = array_map(fn (int $id): array => ['id' => $id, 'name' => "user $id", 'score' => $id / 7], range(1, $count));
    $copied = best_seconds(fn (): int => parallel('count', $rows));
    $serialized = best_seconds(fn (): array => unserialize(serialize($rows)));
    printf("copying %d rows: %.1f ms, %.2f of serialize and unserialize\n", $count, $copied * 1e3, $copied / $serialized);
}
