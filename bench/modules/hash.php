<?php
// The hashes and the crypt() methods that minphp has its own code for.
require __DIR__ . '/timing.php';

/** Hashes a text of the size with each algorithm, so many times.
 * @param list<string> $algorithms */
function hash_with(array $algorithms, int $size, int $times): void
{
    $text = str_repeat('x', $size);
    foreach ($algorithms as $algorithm) {
        for ($round = 0; $round < $times; ++$round) {
            hash($algorithm, $text);
        }
    }
}

$checksums = ['murmur3a', 'murmur3c', 'murmur3f', 'joaat'];
$digests = ['ripemd128', 'ripemd320', 'whirlpool', 'tiger192,3', 'haval256,5', 'gost', 'snefru'];
time_case('checksums-small', fn () => hash_with($checksums, 20, 150_000));
time_case('checksums-large', fn () => hash_with($checksums, 1 << 20, 25));
time_case('digests-small', fn () => hash_with($digests, 20, 10_000));
time_case('digests-large', fn () => hash_with($digests, 1 << 20, 1));
time_case('crypt', fn () => crypt('password', '$6$rounds=100000$salt'));
