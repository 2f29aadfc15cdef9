<?php
// Floats in arrays: a Fourier transform and a diffusion over a grid.
declare(strict_types=1);

/**
 * @param list<float> $real
 * @param list<float> $imaginary
 */
function transform(array &$real, array &$imaginary): void
{
    $size = count($real);
    for ($half = $size >> 1; $half > 0; $half >>= 1) {
        for ($k = 0; $k < $half; $k++) {
            $cosine = cos(M_PI * $k / $half);
            $sine = -sin(M_PI * $k / $half);
            for ($at = $k; $at < $size; $at += 2 * $half) {
                $x = $real[$at] - $real[$at + $half];
                $y = $imaginary[$at] - $imaginary[$at + $half];
                $real[$at] += $real[$at + $half];
                $imaginary[$at] += $imaginary[$at + $half];
                $real[$at + $half] = $x * $cosine - $y * $sine;
                $imaginary[$at + $half] = $x * $sine + $y * $cosine;
            }
        }
    }
}

function diffuse(int $side, int $steps): float
{
    $grid = array_fill(0, $side, array_fill(0, $side, 0.0));
    $grid[0] = array_fill(0, $side, 100.0);
    while ($steps-- > 0) {
        for ($y = 1; $y < $side - 1; $y++) {
            for ($x = 1; $x < $side - 1; $x++) {
                $grid[$y][$x] = ($grid[$y - 1][$x] + $grid[$y + 1][$x] + $grid[$y][$x - 1] + $grid[$y][$x + 1]) / 4;
            }
        }
    }
    return array_sum(array_map(array_sum(...), $grid));
}

$scale = (int) ($argv[1] ?? 1);
$energy = 0.0;
for ($round = 0; $round < 60 * $scale; $round++) {
    $real = array_map(fn (int $n): float => floor($n / 7) - $round, range(0, 4095));
    $imaginary = array_fill(0, 4096, 0.0);
    transform($real, $imaginary);
    $energy += sqrt($real[5] ** 2 + $imaginary[5] ** 2);
}
printf("%.4f %.4f\n", $energy, diffuse(120, 300 * $scale));
