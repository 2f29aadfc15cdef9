--TEST--
A compiled foreach by reference keeps what shares an element, and follows an array that changes
--FILE--
<?php
function scale(array &$list, int $round): array {
    $kept = [];
    foreach ($list as $key => &$item) {
        $before = $item;
        $item = is_string($item) ? "$item$round" : $item * 3 % 101;
        if ($key === 5 && $round % 4 === 0) $kept[] = &$item;
        if ($key === 7 && $round % 5 === 0) unset($list[8]);
        if ($key === 2 && $round % 7 === 0) $list[] = $round;
        $kept[] = $before;
    }
    return $kept;
}
$sum = 0;
for ($round = 1; $round <= 300; $round++) {
    $list = range(1, 12) + ['name' => 'n'];
    $copy = $list;
    $kept = scale($list, $round);
    $list[5] = -1;
    $sum = crc32($sum . json_encode([$list, $kept, $copy]));
    foreach ($copy as &$global) $global .= '!';
    $sum = crc32($sum . json_encode($copy));
}
echo $sum, "\n", json_encode($kept), "\n";
--EXPECT--
3837196329
[1,2,3,4,5,-1,6,7,8,10,11,12,"n"]
