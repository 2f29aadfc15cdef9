--TEST--
MongoId and MongoDate
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$id = new MongoId('4AF9F23D8EAD0E1D32000000');
show("$id", $id, $id->{'$id'}, $id->getTimestamp(), $id == new MongoId($id), $id == new MongoId(), unserialize(serialize($id)) == $id);
show(eval('return ' . var_export($id, true) . ';') == $id, MongoId::isValid("$id"), MongoId::isValid("$id\0"), MongoId::isValid(5));
show_failure(fn () => new MongoId('xyz'));
$id->{'$id'} = [];
show_failure(fn () => "$id");
foreach ([new MongoDate(1_000_000_000, 123_456), new MongoDate(-1, 250_000)] as $date) {
    show($date, "$date", $date->toDateTime()->format('Y-m-d H:i:s.v'));
}
show((string) new MongoRegex('/a.b/i'));
show_failure(fn () => new MongoRegex('a'));
--EXPECT--
"4af9f23d8ead0e1d32000000" {"$id":"4af9f23d8ead0e1d32000000"} "4af9f23d8ead0e1d32000000" 1257894461 true false true
true true false false
MongoException 19: Invalid object ID
MongoException 19: Invalid object ID
{"sec":1000000000,"usec":123000} "0.12300000 1000000000" "2001-09-09 01:46:40.123"
{"sec":-1,"usec":250000} "0.25000000 -1" "1969-12-31 23:59:59.250"
"\/a.b\/i"
MongoException 9: invalid regex
