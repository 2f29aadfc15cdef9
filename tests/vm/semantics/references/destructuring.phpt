--TEST--
Destructuring swaps, nests and takes references
--FILE--
<?php
function run() {
    [$a, $b] = [0, 1];
    for ($i = 0; $i < 1000; $i++) [$a, $b] = [$b, ($a + $b) % 1009];
    $rows = [['id' => 1, 'at' => [2, 3]], ['id' => 4, 'at' => [5, 6]]];
    foreach ($rows as ['id' => $id, 'at' => [, &$y]]) $y += $id;
    return [$a, $b, $rows];
}
echo json_encode(run()), "\n";
--EXPECT--
[988,13,[{"id":1,"at":[2,4]},{"id":4,"at":[5,10]}]]
