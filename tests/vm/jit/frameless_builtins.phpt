--TEST--
Built-ins and operators that compiled code does itself give PHP's results, in a namespace too
--FILE--
<?php
namespace App;
function all(array $box, object $object) {
    [$x] = $box;
    $row = [floor($box[0]), ceil($box[0]), round(sin($box[0]), 9), abs($box[0]), $x ** 2, 2.0 ** $x, strlen((string) $box[0]), (int) "$x"];
    $sum = 1;
    $sum += $x > 2;
    return [...$row, $sum - null, ($x < 0) * 1.5, array_key_exists((int) ($x > 0), [1 => null]), $object::class === get_class($object), is_int($box[0])];
}
for ($i = 0; $i < 400; $i++) {
    $rows = [];
    foreach ([3, -2.5, 0, 4000000000, 0.0] as $x) $rows[] = json_encode(all([$x], new class {}), JSON_PARTIAL_OUTPUT_ON_ERROR);
}
echo implode("\n", $rows), "\n";
--EXPECT--
[3,3,0.141120008,3,9,8,1,3,2,0,true,true,true]
[-3,-2,-0.598472144,2.5,6.25,0.1767766952966369,4,-2,1,1.5,false,true,false]
[0,0,0,0,0,1,1,0,1,0,false,true,true]
[4000000000,4000000000,0.739287026,4000000000,1.6e+19,0,10,4000000000,2,0,true,true,true]
[0,0,0,0,0,1,1,0,1,0,false,true,false]
