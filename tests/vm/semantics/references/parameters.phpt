--TEST--
By-reference parameters create and change variables, elements and properties
--FILE--
<?php
function bump(&$value) { $value++; }
function run() {
    $object = new stdClass;
    for ($i = 0; $i < 1000; $i++) { bump($plain); bump($table['k'][$i % 2]); bump($object->count); }
    return [$plain, $table, $object];
}
echo json_encode(run()), "\n";
--EXPECT--
[1000,{"k":[500,500]},{"count":1000}]
