--TEST--
The bcmath functions agree with PHP on short and long numbers
--FILE--
<?php
echo bcscale(3), ' ', bcadd('1.25', '-.5'), ' ', bcsub('1', '1.0001'), ' ', bcmul('-0.1', '0.15'), ' ', bcdiv('1', '3'), "\n";
echo bcmod('-7.55', '2'), ' ', implode(',', bcdivmod('7.55', '-2', 1)), ' ', bcpow('1.5', '-3', 5), ' ', bcsqrt('2'), "\n";
echo bcpowmod('-2', '3', '5', 0), ' ', bccomp('1.0001', '1'), ' ', bcfloor('-1.1'), ' ', bcceil('99.01'), "\n";
foreach (RoundingMode::cases() as $mode) {
    echo bcround('2.5', 0, $mode), ' ', bcround('-0.351', 1, $mode), ' ', bcround('55', -3, $mode), "\n";
}
mt_srand(1);
$digits = function () {
    for ($text = '', $count = mt_rand(0, [3, 25, 90, 1200][mt_rand(0, 3)]); $count > 0; --$count) $text .= '0099123457'[mt_rand(0, 9)];
    return $text;
};
$number = fn () => ['', '-'][mt_rand(0, 1)] . $digits() . '.' . $digits();
$results = [];
for ($round = 0; $round < 60; ++$round) {
    [$left, $right, $scale] = [$number(), $number() . '1', mt_rand(0, 40)];
    foreach (['bcadd', 'bcsub', 'bcmul', 'bcdiv', 'bcmod', 'bccomp'] as $name) $results[$name][] = $name($left, $right, $scale);
    $results['bcsqrt'][] = bcsqrt(ltrim($left, '-'), $scale);
    $results['bcpow'][] = bcpow($right, (string) mt_rand(-3, 3), $scale);
    $results['bcround'][] = bcround($left, $scale - 20, RoundingMode::cases()[$round % 8]);
}
foreach ($results as $name => $all) echo $name, ' ', md5(implode(' ', $all)), "\n";
foreach ([fn () => bcadd('1e1', '1'), fn () => bcdiv('1', '0.0'), fn () => bcpow('2', '.5'), fn () => bcsqrt('1', -1)] as $bad) {
    try { $bad(); } catch (Error $error) { echo $error::class, ': ', $error->getMessage(), "\n"; }
}
--EXPECT--
0 0.750 0.000 -0.015 0.333
-1.550 -3,1.5 0.29629 1.414
-3 0 -2 100
3 -0.4 0
2 -0.4 0
2 -0.4 0
3 -0.4 0
2 -0.3 0
3 -0.4 1000
2 -0.4 0
3 -0.3 1000
bcadd 5987f770ea4bf2317c250572986222dd
bcsub 90f3c48e7b15dca9ca627af674923fd2
bcmul cf8c00075ef47d22f957fe2a65718ae4
bcdiv 2e10ab4689e640b6966b3abde316d618
bcmod cd45d59eb8abef2a4e9eb717ede07880
bccomp eb890fab340028b03edc2287d2bc4582
bcsqrt e6a6d4e8b285a2bbcd380f4ed5e91769
bcpow 183e2aa43b17138f4af15ef467f9b2c6
bcround c96cf3bf17218ec868eb80be9a64460c
ValueError: bcadd(): Argument #1 ($num1) is not well-formed
DivisionByZeroError: Division by zero
ValueError: bcpow(): Argument #2 ($exponent) cannot have a fractional part
ValueError: bcsqrt(): Argument #2 ($scale) must be between 0 and 2147483647
