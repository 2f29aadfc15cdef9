--TEST--
A loop's variable that starts undefined or null, and later is a reference
--FILE--
<?php
function from_undefined(int $at): array {
    $totals = [0, 0];
    for ($i = 0; $i < 1000; $i++) {
        if ($i >= $at) $total = &$totals[$i & 1];
        if (isset($total)) $total += $i;
    }
    return $totals;
}
function from_null(int $at): array {
    [$last, $shared, $sum] = [null, 5, 0];
    for ($i = 0; $i < 1000; $i++) {
        $sum += $last ?? 1;
        if ($i === $at) $last = &$shared;
        $last = $i % 3 === 0 ? null : $i;
        $sum += $shared;
    }
    return [$sum, $shared];
}
function bump(&$count): void { $count++; }
function by_argument(int $at): ?int {
    for ($i = 0; $i < 1000; $i++) {
        if ($i >= $at) bump($count);
    }
    return $count ?? null;
}
foreach ([1000, 900, 0, 1, 1000] as $at) echo json_encode([from_undefined($at), from_null($at), by_argument($at)]), "\n";
--EXPECT--
[[0,0],[338001,5],null]
[[47450,47500],[400168,null],100]
[[249500,250000],[665668,null],1000]
[[249500,250000],[665673,null],999]
[[0,0],[338001,5],null]
