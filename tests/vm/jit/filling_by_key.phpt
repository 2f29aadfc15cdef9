--TEST--
Assigning to the key after a list's last keeps the next free key, the copies and the order
--FILE--
<?php
function fill(array $list, int $from, int $to, int $stride): array {
    for ($key = $from; $key < $to; $key += $stride) {
        $list[$key] = $key * 2;
        $rows[$key][$key - $from] = $list[$key];
    }
    $list[] = count($rows ?? []);
    return $list;
}
$sum = 0;
for ($round = 0; $round < 400; $round++) {
    $list = range(0, $round % 9 + 3);
    if ($round % 3 === 0) unset($list[count($list) - 1], $list[count($list) - 1]);
    if ($round % 11 === 0) array_shift($list);
    $filled = fill($list, count($list), count($list) + $round % 13, $round % 17 === 0 ? 2 : 1);
    $sum = crc32($sum . json_encode([$list, $filled]));
}
echo $sum, "\n", json_encode($filled), "\n";
--EXPECT--
2506546475
[0,1,2,3,4,10,12,14,16,18,20,22,24,26,9]
