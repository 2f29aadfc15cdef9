--TEST--
Removing the oldest elements keeps order, positions and the next key
--FILE--
<?php
foreach ([range(0, 9), array_combine(range(1, 10), range(0, 9)), array_flip(range('a', 'j'))] as $queue) {
    for ($i = 0; $i < 6; $i++) unset($queue[array_key_first($queue)]);
    $copy = $queue;
    $copy[] = 'added';
    echo key($queue), ' ', reset($copy), ' ', json_encode([$queue, $copy, array_slice($copy, 1, 2)]), "\n";
    while ($queue) array_pop($queue);
    $queue[] = 'again';
    $queue[] = 'more';
    for ($i = 0; $i < 40; $i++) { $copy["k$i"] = $i; unset($copy[array_key_first($copy)]); }
    echo json_encode([$queue, $copy]), "\n";
}
$map = ['a' => 1, 'b' => 2, 'c' => 3, 'd' => 4];
next($map);
echo array_shift($map), array_shift($map), key($map);
$map[7] = 5;
echo array_shift($map), json_encode($map), "\n";

$text = $before = 'ab';
for ($i = 2; $i < 6; $i++) $text[$i] = "$i";
$text[9] = 'x';
$text[30] = 'y';
echo "[$text] $before\n";
--EXPECT--
6 6 [{"6":6,"7":7,"8":8,"9":9},{"6":6,"7":7,"8":8,"9":9,"10":"added"},[7,8]]
[{"6":"again","7":"more"},{"k35":35,"k36":36,"k37":37,"k38":38,"k39":39}]
7 6 [{"7":6,"8":7,"9":8,"10":9},{"7":6,"8":7,"9":8,"10":9,"11":"added"},[7,8]]
[{"7":"again","8":"more"},{"k35":35,"k36":36,"k37":37,"k38":38,"k39":39}]
g 6 [{"g":6,"h":7,"i":8,"j":9},{"g":6,"h":7,"i":8,"j":9,"0":"added"},{"h":7,"i":8}]
[["again","more"],{"k35":35,"k36":36,"k37":37,"k38":38,"k39":39}]
12c3{"d":4,"0":5}
[ab2345   x                    y] ab
