--TEST--
The is_ functions and the val functions, on a value of each type
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
foreach ([null, false, 7, 2.5, '1.5e1x', '0', [0], new ArrayObject] as $value) {
    echo get_debug_type($value), ': ';
    show(is_null($value), is_bool($value), is_integer($value), is_long($value), is_float($value), is_double($value),
         is_int($value), is_array($value), is_object($value), boolval($value));
    if (is_scalar($value)) show(floatval($value), doubleval($value), strval($value));
}
$shared = 1;
debug_zval_dump(1.5, null, [&$shared, str_repeat('a', 2), new stdClass]);
--EXPECTF--
null: [true,false,false,false,false,false,false,false,false,false]
bool: [false,true,false,false,false,false,false,false,false,false]
[0.0,0.0,""]
int: [false,false,true,true,false,false,true,false,false,true]
[7.0,7.0,"7"]
float: [false,false,false,false,true,true,false,false,false,true]
[2.5,2.5,"2.5"]
string: [false,false,false,false,false,false,false,false,false,true]
[15.0,15.0,"1.5e1x"]
string: [false,false,false,false,false,false,false,false,false,false]
[0.0,0.0,"0"]
array: [false,false,false,false,false,false,false,true,false,true]
ArrayObject: [false,false,false,false,false,false,false,false,true,true]
float(1.5)
NULL
array(3) packed refcount(%d){
  [0]=>
  reference refcount(%d) {
    int(1)
  }
  [1]=>
  string(2) "aa" refcount(%d)
  [2]=>
  object(stdClass)#2 (0) refcount(%d){
  }
}
