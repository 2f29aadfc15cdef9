<?php
// Random\Randomizer, on single numbers and on large strings and arrays.
require __DIR__ . '/timing.php';

$random = new Random\Randomizer(new Random\Engine\Xoshiro256StarStar(1));
time_case('int', function () use ($random): void {
    for ($round = 0; $round < 2_000_000; ++$round) {
        $random->getInt(1, 100);
    }
});
time_case('float', function () use ($random): void {
    for ($round = 0; $round < 1_000_000; ++$round) {
        $random->getFloat(0, 10);
    }
});
time_case('bytes-large', fn () => $random->getBytes(50_000_000));
time_case('alphabet-large', fn () => $random->getBytesFromString('abcdefghijklmnopqrstuvwxyz', 10_000_000));
$list = range(1, 1_000_000);
time_case('shuffle-large', fn () => $random->shuffleArray($list));
