--TEST--
array_column finds a column wherever each row has it
--FILE--
<?php
$holed = ['id' => 0, 'name' => 'gone'];
unset($holed['name']);
$rows = [['id' => 1, 'name' => 'a'], ['id' => 2, 'name' => 'b'], ['name' => 'c', 'id' => 3], $holed, ['x', 'y'], [],
    (object) ['name' => 'd'], ['id' => 4, strtolower('NAME') => 'e'], ['id' => 5, 'other' => 'f'], ['name' => null]];
echo json_encode([array_column($rows, 'name'), array_column($rows, 1), array_column($rows, 'id')]), "\n";
--EXPECT--
[["a","b","c","d","e",null],["y"],[1,2,3,0,4,5]]
