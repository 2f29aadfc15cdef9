--TEST--
Writing to null makes one array, whichever way the element is then found
--FILE--
<?php
function fill(int $rounds): array {
  for ($round = 0; $round < $rounds; $round++) {
    $rows = null;
    for ($row = 1; $row < 4; $row++) {
      for ($column = 0; $column < 1 << $row; $column++) $rows[$row][$column] = $round;
    }
  }
  return $rows;
}
fill(10);
$before = memory_get_usage();
echo json_encode(fill(50000)), "\n";
var_dump(memory_get_usage() - $before < 1 << 20);
--EXPECT--
{"1":[49999,49999],"2":[49999,49999,49999,49999],"3":[49999,49999,49999,49999,49999,49999,49999,49999]}
bool(true)
