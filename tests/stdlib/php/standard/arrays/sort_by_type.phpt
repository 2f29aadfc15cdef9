--TEST--
the sorts for one type agree with a sort by callback, ties included
--FILE--
<?php
mt_srand(1);
$makers = [
    'small ints' => fn() => mt_rand(-20, 20),
    'wide ints' => fn() => mt_rand(PHP_INT_MIN, PHP_INT_MAX) >> mt_rand(0, 63),
    'floats' => fn() => [0.0, -0.0, INF, -INF, 3, mt_rand(-999, 999) / 7.0][mt_rand(0, 5)],
    'strings' => fn() => str_repeat('ab', mt_rand(0, 9)) . ['', "\0", "\xff", 'x' . mt_rand(0, 99)][mt_rand(0, 3)],
];
foreach ($makers as $name => $make) {
    $agrees = true;
    foreach ([2, 24, 25, 300, 2500] as $size) {
        $values = array_map($make, range(1, $size));
        foreach (['asort' => fn($a, $b) => $a <=> $b, 'arsort' => fn($a, $b) => $b <=> $a] as $sort => $compare) {
            $quick = $slow = $values;
            $sort($quick);
            uasort($slow, $compare);
            $agrees = $agrees && array_keys($quick) === array_keys($slow);
        }
    }
    echo $name, ': ', $agrees ? 'same' : 'DIFFERENT', "\n";
}
--EXPECT--
small ints: same
wide ints: same
floats: same
strings: same
