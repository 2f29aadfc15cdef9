--TEST--
$all = array_merge($all, ...) is seen by nothing but $all
--FILE--
<?php
namespace App;

class Watcher { function __destruct() { echo 'destructor sees ', json_encode(array_keys($GLOBALS['map'])), "\n"; } }
function grow(array &$all, $item) { $all = array_merge($all, [$item]); }
function versions(): array {
    $all = $kept = [];
    for ($i = 0; $i < 300; $i++) {
        $all = \array_merge($all, [$i]);
        if ($i % 100 === 1) $kept[] = $all;
        $other = array_merge($all, [-1]);
    }
    return [count($all), count($other), array_map('count', $kept)];
}
echo json_encode(versions()), "\n";

$list = range(1, 3);
next($list);
$list = array_merge($list, [4], [9 => 5]);
echo key($list), ' ';
$list = array_merge($list, $list);
grow($list, 6);
$list = array_merge([], $list, ['k' => 7]);
echo json_encode($list), "\n";

$list = range(1, 2);
try { $list = array_merge($list, [3], 'no'); } catch (\TypeError) { echo json_encode($list), "\n"; }
foreach ($list as $item) $list = array_merge($list, [$item]);
echo json_encode($list), "\n";

$map = array_fill_keys(range('a', 'f'), 0);
$map = array_merge($map, ['b' => 'x', 5 => 'y']);
echo json_encode($map), "\n";
$map = array_fill_keys(range('a', 'f'), 0);
$map['a'] = new Watcher;
$map = array_merge($map, ['z' => 1, 'a' => 2, 'y' => 3]);
echo json_encode(array_merge_recursive($map, ['a' => [3], 7], ['z' => 4])), "\n";
--EXPECT--
[300,301,[2,102,202]]
0 {"0":1,"1":2,"2":3,"3":4,"4":5,"5":1,"6":2,"7":3,"8":4,"9":5,"10":6,"k":7}
[1,2]
[1,2,1,2]
{"a":0,"b":"x","c":0,"d":0,"e":0,"f":0,"0":"y"}
destructor sees ["a","b","c","d","e","f","z","y"]
{"a":[2,3],"b":0,"c":0,"d":0,"e":0,"f":0,"z":[1,4],"y":3,"0":7}
