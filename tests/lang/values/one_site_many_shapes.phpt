--TEST--
A site finds its key whichever literal or decoder has made the array
--FILE--
<?php
function price(array $row): string { return json_encode([$row['price'] ?? 'none', isset($row['price']), empty($row['price'])]); }
function raised(array $row): array { $row['price'] = ($row['price'] ?? 0) + 1; $row['price'] *= 2; return $row; }
function field(object $row): string { return json_encode([$row->price ?? 'none', isset($row->price)]); }

$one = 1;
$rows = [['price' => $one], ['id' => $one, 'price' => 2], ['price' => 0, 'id' => $one], ['id' => $one], ['price' => null], [5, 6], [],
    [3 => 1, 'price' => 7], ['id' => 1, 'price' => 8]];
$rows = [...$rows, ...json_decode(json_encode($rows), true), ...unserialize(serialize($rows))];
$seen = [];
for ($round = 0; $round < 3; $round++) {
    foreach ($rows as $i => $row) $seen[$i % 9][price($row) . json_encode(raised($row)) . field((object) $row)] = true;
}
foreach ($seen as $answers) echo implode(' | ', array_keys($answers)), "\n";
echo json_encode(json_decode('[{"a":1,"a":2,"12":3},{"a":1,"a":2,"12":3},{"a":1,"a":2,"12":3}]', true)), "\n";
var_dump(json_decode('[{"a":1,"12":3},{"a":1,"12":3},{"a":1,"12":3}]')[2], json_decode('[{"a":1,"12":3}]', true)[0]);
--EXPECT--
[1,true,false]{"price":4}[1,true]
[2,true,false]{"id":1,"price":6}[2,true]
[0,true,true]{"price":2,"id":1}[0,true]
["none",false,true]{"id":1,"price":2}["none",false]
["none",false,true]{"price":2}["none",false]
["none",false,true]{"0":5,"1":6,"price":2}["none",false]
["none",false,true]{"price":2}["none",false]
[7,true,false]{"3":1,"price":16}[7,true]
[8,true,false]{"id":1,"price":18}[8,true]
[{"a":2,"12":3},{"a":2,"12":3},{"a":2,"12":3}]
object(stdClass)#3 (2) {
  ["a"]=>
  int(1)
  ["12"]=>
  int(3)
}
array(2) {
  ["a"]=>
  int(1)
  [12]=>
  int(3)
}
