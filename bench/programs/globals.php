<?php
// A script with no functions: the game of life on globals, and a word count.

$scale = (int) ($argv[1] ?? 1);
$size = 96;
$cells = [];
for ($i = 0; $i < $size * $size; $i++) {
    $cells[] = ($i * 7919) % 11 < 4 ? 1 : 0;
}
for ($generation = 0; $generation < 50 * $scale; $generation++) {
    $next = [];
    for ($y = 0; $y < $size; $y++) {
        for ($x = 0; $x < $size; $x++) {
            $around = -$cells[$y * $size + $x];
            foreach ([-1, 0, 1] as $dy) {
                foreach ([-1, 0, 1] as $dx) {
                    $around += $cells[(($y + $dy + $size) % $size) * $size + ($x + $dx + $size) % $size];
                }
            }
            $next[] = (int) ($around === 3 || ($around === 2 && $cells[$y * $size + $x] === 1));
        }
    }
    $cells = $next;
}

$counts = [];
for ($i = 0; $i < 500000 * $scale; $i++) {
    $word = 'w' . ($i * $i) % 5003;
    $counts[$word] = ($counts[$word] ?? 0) + 1;
}
echo array_sum($cells), ' ', count($counts), ' ', max($counts), "\n";
