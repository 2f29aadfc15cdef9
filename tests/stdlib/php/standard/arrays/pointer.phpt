--TEST--
the internal pointer belongs to one copy, and stays outside once it has left
--FILE--
<?php
$list = ['a' => 1, 'b' => 2, 'c' => 3];
unset($list['b']);
$copy = $list;
echo json_encode([next($list), key($list), current($copy), next($list), prev($list), key($list), end($list), prev($list)]);
--EXPECT--
[3,"c",1,false,false,null,3,1]
