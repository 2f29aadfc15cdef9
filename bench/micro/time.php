<?php
// time.php TABLE [NAME...]: prints a line for each expression in builtins.php or idioms.php and each size of input:
// its name, the size, nanoseconds and a digest of the result.

declare(strict_types=1);

const SAMPLE_NANOSECONDS = 300_000;
const SAMPLES = 9;

/** @param array<string, mixed> $inputs */
function compile(string $call, array $inputs): Closure
{
    preg_match_all('/\$(\w+)/', $call, $names);
    $setup = '';
    foreach (array_intersect(array_unique($names[1]), array_keys($inputs)) as $name) {
        $setup .= "\$$name = \$inputs['$name'];";
    }
    // Four calls a turn keep the loop's own share small.
    $body = str_repeat("\$result = $call;", 4);
    return eval("return function (int \$turns) use (\$inputs): mixed {
        $setup
        for (; \$turns > 0; \$turns--) { $body }
        return \$result;
    };");
}

function elapsed(Closure $loop, int $turns): int
{
    $start = hrtime(true);
    $loop($turns);
    return hrtime(true) - $start;
}

// Samples are short, so that on a busy machine some of them still run undisturbed.
function nanoseconds(Closure $loop): float
{
    for ($turns = 1; min(elapsed($loop, $turns), elapsed($loop, $turns)) < SAMPLE_NANOSECONDS; $turns *= 2);
    $least = PHP_INT_MAX;
    for ($sample = 0; $sample < SAMPLES; $sample++) {
        $least = min($least, elapsed($loop, $turns));
    }
    return $least / $turns / 4;
}

require __DIR__ . '/inputs.php';
$calls = require __DIR__ . "/$argv[1].php";
$wanted = array_slice($argv, 2);
foreach ($sizes ?? ['small' => 6, 'large' => 2000] as $size => $count) {
    $inputs = inputs($count) + ($objects ?? []);
    foreach ($calls as $name => $call) {
        if ($wanted === [] || in_array($name, $wanted, true)) {
            $loop = compile($call, $inputs);
            mt_srand(1);
            $digest = md5(serialize($loop(1)));
            printf("%s %s %.2f %s\n", $name, $size, nanoseconds($loop), $digest);
        }
    }
}
