--TEST--
A function can return a reference, which only & keeps
--FILE--
<?php
function &slot(array &$table, $key) { return $table[$key]; }
$table = [];
for ($i = 0; $i < 1000; $i++) {
    $kept = &slot($table, $i % 2);
    $kept++;
    $copied = slot($table, 2);
    $copied++;
}
echo json_encode($table), "\n";
--EXPECT--
{"0":500,"2":null,"1":500}
