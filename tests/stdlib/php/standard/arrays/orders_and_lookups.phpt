--TEST--
Each sort gives its own order and keeps or drops the keys; small look-ups
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$names = ['b' => 'img12', 'ccc' => 'IMG9', 'aa' => 'img2', 'dddd' => 'Img10'];
$a = $names; show(asort($a), $a);
$a = $names; show(arsort($a), $a);
$a = $names; show(ksort($a), $a, array_key_first($a), array_values($a));
$a = $names; show(array_push($a, 'x', 'y'), array_pop($a), $a, array_key_exists(0, $a), array_key_exists(1, $a));
$a = $names; show(rsort($a), $a);
$a = $names; show(rsort($a, SORT_NATURAL | SORT_FLAG_CASE), $a);
$a = $names; show(natsort($a), $a);
$a = $names; show(natcasesort($a), $a);
$a = $names; show(uksort($a, fn($left, $right) => strlen($right) <=> strlen($left)), $a);
show(array_first($names), array_first([]), array_find($names, fn($value, $key) => $key === 'aa'), array_find($names, fn() => false));
show(array_is_list([]), array_is_list([5, 6]), array_is_list([1 => 5, 0 => 6]), array_is_list($names));
next($names);
show(pos($names), sizeof($names), sizeof([[1, 2]], COUNT_RECURSIVE), key_exists('k', ['k' => null]), key_exists(0, $names));
--EXPECT--
[true,{"ccc":"IMG9","dddd":"Img10","b":"img12","aa":"img2"}]
[true,{"aa":"img2","b":"img12","dddd":"Img10","ccc":"IMG9"}]
[true,{"aa":"img2","b":"img12","ccc":"IMG9","dddd":"Img10"},"aa",["img2","img12","IMG9","Img10"]]
[6,"y",{"b":"img12","ccc":"IMG9","aa":"img2","dddd":"Img10","0":"x"},true,false]
[true,["img2","img12","Img10","IMG9"]]
[true,["img12","Img10","IMG9","img2"]]
[true,{"ccc":"IMG9","dddd":"Img10","aa":"img2","b":"img12"}]
[true,{"aa":"img2","ccc":"IMG9","dddd":"Img10","b":"img12"}]
[true,{"dddd":"Img10","ccc":"IMG9","aa":"img2","b":"img12"}]
["img12",null,"img2",null]
[true,true,false,false]
["IMG9",4,3,true,false]
