--TEST--
Date objects compare, and come back from serialize() and var_export()
--FILE--
<?php
foreach ([new DateTime('2024-05-06 07:08:09.5 Europe/Oslo'), new DateTimeImmutable('2024-05-06 EDT'), new DateTimeZone('-3:30'), new DateInterval('PT5M')] as $object) {
    echo json_encode($object), "\n";
    var_dump(serialize(unserialize(serialize($object))) === serialize(eval('return ' . var_export($object, true) . ';')));
}
var_dump(new DateTime('2024-01-01 01:00 +01:00') == new DateTimeImmutable('2024-01-01'), new DateTime('@1') < new DateTime('@1.5'));
--EXPECT--
{"date":"2024-05-06 07:08:09.500000","timezone_type":3,"timezone":"Europe\/Oslo"}
bool(true)
{"date":"2024-05-06 00:00:00.000000","timezone_type":2,"timezone":"EDT"}
bool(true)
{"timezone_type":1,"timezone":"-03:30"}
bool(true)
{"y":0,"m":0,"d":0,"h":0,"i":5,"s":0,"f":0,"invert":0,"days":false,"from_string":false}
bool(true)
bool(true)
bool(true)
