--TEST--
Lists that start in their header's block grow, shift and are copied out of it
--FILE--
<?php
foreach ([1, 2, 3, 4, 5, 8, 9, 16, 17] as $size) {
    $list = array_map(fn (int $i): string => "v$i", range(1, $size));
    $copy = $list;
    array_shift($list);
    for ($i = 0; $i < 20; $i++) {
        $list[] = "w$i";
        if ($i % 3 === 0) array_shift($list);
    }
    $holes = $copy;
    unset($holes[0]);
    $holes[] = 'end';
    array_shift($holes);
    foreach ($copy as $i => &$value) {
        if ($i === 0 && $value === 'v1') { $value = 'a'; sort($copy); array_unshift($copy, 'front'); }
    }
    unset($value);
    $copy['key'] = $size;
    echo md5(json_encode([$list, $holes, $copy])), ' ', count($list), "\n";
}
--EXPECT--
b7774a8a1e1ee718f0ad774f5fd99ae4 13
93b0c94071c64fa5acf43cabd5806e72 14
de9c1a049ba4eec74c7fc3dd7ef2d6ca 15
2f70691249e130db0751ed857365a85f 16
f0b8fa4b8ffc0d060e232be2f1ea8eab 17
5b6f3c44f3c1b1264a76462c4f0a1d46 20
ced604224de00325813231c96aae708b 21
e575912423d7e9f677a4dd82e5d9ee12 28
0db4c1637edd7e60bf3ca5cc721f9ca4 29
