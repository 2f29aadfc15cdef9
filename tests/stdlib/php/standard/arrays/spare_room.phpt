--TEST--
a result that is far smaller than its input keeps no room for it
--FILE--
<?php
$same = array_fill(0, 5000, 'a');
$rows = array_fill(0, 5000, ['a' => 1]);
$makers = [
    'splice' => function () { $list = range(0, 5000); array_splice($list, 1, -1); $list[] = 'next'; return $list; },
    'flip' => fn() => array_flip($same),
    'fill_keys' => fn() => array_fill_keys($same, 0),
    'combine' => fn() => array_combine($same, $same),
    'column' => fn() => array_column($rows, 'b'),
    'indexed column' => function () use ($rows) { $cells = array_column($rows, 'a', 'a'); $cells[] = 'next'; return $cells; },
    'map' => fn() => array_map('abs', array_filter(range(0, 5000), fn($number) => $number % 2500 == 0)),
];
foreach ($makers as $name => $make) {
    $result = $make();
    echo $name, ' ', json_encode($result);
    $before = memory_get_usage();
    unset($result);
    echo $before - memory_get_usage() < 8000 ? "\n" : " kept its room\n";
}
--EXPECT--
splice [0,5000,"next"]
flip {"a":4999}
fill_keys {"a":0}
combine {"a":"a"}
column []
indexed column {"1":1,"2":"next"}
map {"0":0,"2500":2500,"5000":5000}
