<?php
// What the modules' benchmarks share. Each of those prints one line for each case: a label, and its seconds.

/** The CPU time of this process so far. */
function cpu_seconds(): float
{
    $usage = getrusage();
    return $usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec']
        + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) / 1e6;
}

/** Runs the work three times, and prints the least that it took. */
function time_case(string $label, Closure $work): void
{
    $least = INF;
    for ($run = 0; $run < 3; ++$run) {
        $start = cpu_seconds();
        $work();
        $least = min($least, cpu_seconds() - $start);
    }
    printf("%s %.5f\n", $label, $least);
}
