--TEST--
a callback is asked about the same pairs as in PHP, so a careless one gives the same order
--FILE--
<?php
mt_srand(2);
foreach ([2, 3, 4, 5, 6, 7, 12, 16, 17, 100, 1500] as $size) {
    $values = range(1, $size);
    shuffle($values);
    $asked = '';
    usort($values, function ($a, $b) use (&$asked) {
        $asked .= "$a-$b ";
        return $a % 5 < $b % 5 ? -1 : 1;
    });
    echo $size, ' ', crc32($asked), ' ', crc32(implode(',', $values)), "\n";
}
--EXPECT--
2 3066043903 722365595
3 3865404615 294211051
4 13694666 3971713895
5 2450394628 1570878003
6 1989216709 1144552691
7 2797130701 3484546800
12 476697496 533196072
16 3219841295 1663085032
17 1568997189 965618566
100 1520134081 2106932253
1500 1165379316 3746237389
