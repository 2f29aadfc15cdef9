--TEST--
slices, chunks, columns and other shapes keep or renumber keys
--FILE--
<?php
$map = ['a' => 1, 7 => 2, 'b' => 2, 9 => 4];
$rows = [['id' => 3, 'name' => 'x'], (object) ['id' => 5, 'name' => null], ['name' => 'z']];
foreach ([
    array_slice($map, 1, -1), array_slice($map, -2, null, true), array_chunk($map, 3), array_reverse($map),
    array_pad($map, -5, 0), array_flip($map), array_count_values($map), array_change_key_case($map, CASE_UPPER),
    array_column($rows, 'name', 'id'), array_combine([1.5, '2'], ['x', 'y']), array_fill_keys($map, 0),
] as $result) echo json_encode($result), "\n";
--EXPECT--
{"0":2,"b":2}
{"b":2,"9":4}
[[1,2,2],[4]]
{"0":4,"b":2,"1":2,"a":1}
{"0":0,"a":1,"1":2,"b":2,"2":4}
{"1":"a","2":"b","4":9}
{"1":1,"2":2,"4":1}
{"A":1,"7":2,"B":2,"9":4}
{"3":"x","5":null,"6":"z"}
{"1.5":"x","2":"y"}
{"1":0,"2":0,"4":0}
