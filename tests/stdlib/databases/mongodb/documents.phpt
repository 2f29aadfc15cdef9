--TEST--
Every type comes back as it was stored, and what cannot be stored is refused
--NEEDS--
MINPHP_TEST_MONGODB_PORT
--FILE--
<?php
require __DIR__ . '/helpers.inc';
$c = own_database()->values;
$values = [null, true, PHP_INT_MIN, -5, 1.0, "é\0{\"\$gt\": 1}", [], [1, [2]], [1 => 'a', 'b' => 2], new MongoId(), new MongoDate(-2, 5000),
    new MongoRegex('/^a.b/i'), new MongoBinData("\xff\0", MongoBinData::CUSTOM), new MongoTimestamp(5, 6),
    new MongoCode('f()', ['a' => 1]), new MongoCode('g()'), new MongoMinKey(), new MongoMaxKey()];
$c->insert(['_id' => 1, 'values' => $values, 'long' => new MongoInt64('7'), 'name' => 'Axb', 'object' => new class { public $a = 1; private $b = 2; }]);
$found = $c->findOne();
show(serialize($found['values']) === serialize($values), $found['long'], $found['object']);
show($c->count(['long' => ['$type' => 'long']]), $c->count(['name' => new MongoRegex('/^a.b/i')]), $c->count(['name' => '/^a.b/i']));

$cycle = [];
$cycle['self'] = &$cycle;
foreach ([['a' => "\xff"], ["a\0b" => 1], ['a' => STDIN], $cycle, ['a' => new MongoInt32('3000000000')], ['a' => str_repeat('x', 17 << 20)], 5] as $bad) {
    show_failure(fn () => $c->insert($bad));
}
show($c->count());
--EXPECT--
true 7 {"a":1}
1 1 0
MongoException 12: non-utf8 string: store bytes in a MongoBinData
MongoException 1: '\0' not allowed in key
MongoException 7: a resource cannot be stored
MongoException 3: document nested more than 200 deep
MongoException 7: a Mongo value must be an integer from -2147483648 to 2147483647
MongoException 3: document too large, max: 16777216
TypeError 0: MongoCollection::insert(): Argument #1 ($document) must be of type array|object, int given
1
