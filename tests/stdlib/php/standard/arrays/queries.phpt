--TEST--
searching, counting, extremes and totals
--FILE--
<?php
$one = 1;
$values = ['1e0', 'a', &$one, null, [0, [0]]];
echo json_encode([array_search(1, $values), array_search(1, $values, true), array_keys($values, 0), in_array('A', $values)]), "\n";
echo json_encode([count($values, COUNT_RECURSIVE), max(2, '10', 3), min([3, 1.5, 2]), array_last([1, 2])]), "\n";
var_dump(array_sum([PHP_INT_MAX, 1]), array_product(['2', 2.5]), array_sum([1, [2]]));
mt_srand(3);
echo json_encode([array_rand(range(0, 9)), array_rand(range(0, 9), 3), array_rand(range(0, 9), 8)]);
--EXPECTF--
[0,2,[3],false]
[8,"10",1.5,2]

Warning: array_sum(): Addition is not supported on type array in %s on line %d
float(9.223372036854776E+18)
float(5)
int(1)
[6,[0,7,8],[1,2,3,4,6,7,8,9]]
