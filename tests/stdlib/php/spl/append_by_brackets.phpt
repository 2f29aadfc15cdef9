--TEST--
[] appends to a list, through a subclass's offsetSet if it has one
--FILE--
<?php
class Doubling extends SplQueue { function offsetSet($index, $value): void { parent::offsetSet($index, 2 * $value); } }
$number = 1;
$alias = &$number;
foreach ([new SplQueue, new SplStack, new Doubling] as $list) {
    $list[] = $number;
    $number++;
    $list[] = $alias;
    echo json_encode(iterator_to_array($list, false)), "\n";
}
$map = ['a' => 1, 5 => 2];
echo json_encode([[...$map, 'b' => 3, 4], [...['x' => 1], ...[7, 8]]]), "\n";
--EXPECT--
[1,2]
[3,2]
[6,8]
[{"a":1,"0":2,"b":3,"1":4},{"x":1,"0":7,"1":8}]
