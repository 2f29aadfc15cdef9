--TEST--
type names, conversions and tests
--FILE--
<?php
foreach ([null, true, 1, 1.5, '1e3', ' 1', '1 x', [], new ArrayIterator([]), new class {}] as $value) {
    echo gettype($value), ' ', get_debug_type($value), ' ',
        json_encode([is_scalar($value), is_numeric($value), is_iterable($value), is_countable($value)]), "\n";
}
echo json_encode([intval('0x1f', 0), intval(' -0b11', 2), intval('012', 0), intval('zz', 36), intval('1', 37)]), "\n";
$text = '12 apples';
settype($text, 'Integer');
var_dump($text, is_callable(['Nope', 'f'], true, $name), $name, is_callable(['Nope', 'f']));
--EXPECT--
NULL null [false,false,false,false]
boolean bool [true,false,false,false]
integer int [true,true,false,false]
double float [true,true,false,false]
string string [true,true,false,false]
string string [true,true,false,false]
string string [true,false,false,false]
array array [false,false,true,true]
object ArrayIterator [false,false,true,true]
object class@anonymous [false,false,false,false]
[31,-3,10,1295,0]
int(12)
bool(true)
string(7) "Nope::f"
bool(false)
