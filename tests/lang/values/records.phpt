--TEST--
Records behave as any array through every change of layout
--FILE--
<?php
function row(int $i): array { return ['id' => $i, 'name' => "n$i", 'tags' => [$i]]; }
function show(mixed ...$values): void { echo json_encode($values), "\n"; }

for ($round = 0; $round < 3; $round++) {
    $a = row($round);
    $b = $a;
    $b['name'] = 'changed';
    $b['extra'] = 1;
    $b['tags'][] = 9;
    show($a, $b, $a == row($round), $a === $b);

    unset($b['name']);
    $b['name'] = 'last';
    $b[] = 'first index';
    $b['7'] = 'seven';
    show($b, array_keys($b));

    $c = row($round);
    next($c);
    $d = $c;
    $d['more'] = true;
    show(key($c), key($d));
    unset($d['id']);
    show(key($d), array_pop($d), array_shift($d), $d, array_is_list($d));

    $e = row($round);
    foreach ($e as $key => &$value) {
        if ($key === 'id') { $e['added'] = 1; unset($e['name']); }
        $value = $key;
    }
    unset($value);
    show($e);

    $f = ['only' => $round];
    unset($f['only']);
    $f[] = 'zero';
    show($f, array_is_list($f));

    $g = row($round);
    $alias = &$g['id'];
    $h = $g;
    $h['name'] = 'other';
    $alias = 99;
    unset($alias);
    ksort($g);
    show($g, $h, $h + ['z' => 1, 'id' => 0], array_merge($h, ['id' => 1, 'y' => 2]), [...$h, 'id' => 5, ...['w' => 0]]);
}

// More keys than a shape has, and a key too long for one.
$wide = json_decode(json_encode(array_fill(0, 3, array_combine(array_map(fn ($i) => "k$i", range(1, 40)), range(1, 40)))), true);
show($wide[2]['k1'], $wide[2]['k32'], $wide[2]['k33'], count($wide[2]), $wide[0] === $wide[2]);
$long = ['a' => $round, 'a key that is longer than any that a shape will take, by some way or other' => 2];
show($long);
--EXPECT--
[{"id":0,"name":"n0","tags":[0]},{"id":0,"name":"changed","tags":[0,9],"extra":1},true,false]
[{"id":0,"tags":[0,9],"extra":1,"name":"last","0":"first index","7":"seven"},["id","tags","extra","name",0,7]]
["name","name"]
["name",true,"n0",{"tags":[0]},false]
[{"id":"id","tags":"tags","added":"added"}]
[["zero"],true]
[{"id":99,"name":"n0","tags":[0]},{"id":99,"name":"other","tags":[0]},{"id":99,"name":"other","tags":[0],"z":1},{"id":1,"name":"other","tags":[0],"y":2},{"id":5,"name":"other","tags":[0],"w":0}]
[{"id":1,"name":"n1","tags":[1]},{"id":1,"name":"changed","tags":[1,9],"extra":1},true,false]
[{"id":1,"tags":[1,9],"extra":1,"name":"last","0":"first index","7":"seven"},["id","tags","extra","name",0,7]]
["name","name"]
["name",true,"n1",{"tags":[1]},false]
[{"id":"id","tags":"tags","added":"added"}]
[["zero"],true]
[{"id":99,"name":"n1","tags":[1]},{"id":99,"name":"other","tags":[1]},{"id":99,"name":"other","tags":[1],"z":1},{"id":1,"name":"other","tags":[1],"y":2},{"id":5,"name":"other","tags":[1],"w":0}]
[{"id":2,"name":"n2","tags":[2]},{"id":2,"name":"changed","tags":[2,9],"extra":1},true,false]
[{"id":2,"tags":[2,9],"extra":1,"name":"last","0":"first index","7":"seven"},["id","tags","extra","name",0,7]]
["name","name"]
["name",true,"n2",{"tags":[2]},false]
[{"id":"id","tags":"tags","added":"added"}]
[["zero"],true]
[{"id":99,"name":"n2","tags":[2]},{"id":99,"name":"other","tags":[2]},{"id":99,"name":"other","tags":[2],"z":1},{"id":1,"name":"other","tags":[2],"y":2},{"id":5,"name":"other","tags":[2],"w":0}]
[1,32,33,40,true]
[{"a":3,"a key that is longer than any that a shape will take, by some way or other":2}]
