<?php
// Generators: permutations by delegation, a tokenizer with string keys, and two sequences merged by hand.

/** @param list<int> $items */
function permutations(array $items, int $fixed = 0): Generator
{
    if ($fixed === count($items)) {
        yield $items;
    }
    for ($i = $fixed; $i < count($items); $i++) {
        [$items[$fixed], $items[$i]] = [$items[$i], $items[$fixed]];
        yield from permutations($items, $fixed + 1);
    }
}

function tokens(string $text): Generator
{
    for ($at = 0, $end = strlen($text); $at < $end; $at++) {
        $byte = $text[$at];
        if ($byte !== ' ') {
            yield (ord($byte) >= 48 ? 'digit' : 'sign') => $byte;
        }
    }
}

function multiples(int $step): Generator
{
    for ($value = $step; ; $value += $step) {
        yield $value;
    }
}

function merged(Generator $left, Generator $right): Generator
{
    while (true) {
        $lower = $left->current() <= $right->current() ? $left : $right;
        yield $lower->current();
        $lower->next();
    }
}

function main(): void
{
    $checksum = 0;
    foreach (permutations(range(1, 9)) as $order) {
        $checksum = ($checksum * 7 + $order[3]) & 0xffffff;
    }
    foreach (tokens(str_repeat('12 + 7 * (3 - 40) ', 200000)) as $kind => $byte) {
        $checksum += $kind === 'digit' ? (int) $byte : 1;
    }
    foreach (merged(multiples(3), merged(multiples(5), multiples(7))) as $value) {
        $checksum ^= $value;
        if ($value > 4000000) {
            break;
        }
    }
    echo $checksum, "\n";
}

for ($round = (int) ($argv[1] ?? 1); $round > 0; $round--) {
    main();
}
