--TEST--
Loops by reference that are suspended together each keep their place
--FILE--
<?php
function walk(array &$list) {
    foreach ($list as $key => &$item) yield $key => $item++;
}
$shared = range(10, 15);
$walks = [];
for ($i = 0; $i < 4; $i++) {
    $own[$i] = range(0, 3);
    array_push($walks, walk($shared), walk($own[$i]));
    foreach ($walks as $walk) $walk->next();
    $copies[] = $shared;
    if ($i === 1) unset($copies[0]);
    if ($i === 2) array_shift($shared);
}
foreach ($walks as $walk) {
    for (; $walk->valid(); $walk->next()) echo $walk->key(), ':', $walk->current(), ' ';
    echo "|\n";
}
echo json_encode([$shared, $own]), "\n";
--EXPECT--
3:14 4:15 |
|
2:14 3:15 4:16 |
3:3 |
1:14 2:15 3:16 4:17 |
2:2 3:3 |
1:15 2:16 3:17 4:18 |
1:1 2:2 3:3 |
[[15,16,17,18,19],[[1,2,3,4],[1,2,3,4],[1,2,3,4],[1,2,3,4]]]
