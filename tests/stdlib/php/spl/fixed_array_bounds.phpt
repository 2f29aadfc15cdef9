--TEST--
A fixed array converts its index and keeps to its size
--FILE--
<?php
$array = SplFixedArray::fromArray([2 => 'c']);
$array['0'] = 'a';
echo json_encode($array), json_encode([isset($array[1]), $array[9] ?? 'none']), "\n";
foreach ([3, -1, 'x', null] as $index) {
    try { $array[$index] = 1; } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; }
}
$array->setSize(1);
foreach ($array as $index => $value) echo "$index=$value\n";
--EXPECT--
["a",null,"c"][false,"none"]
OutOfBoundsException: Index invalid or out of range
OutOfBoundsException: Index invalid or out of range
TypeError: Cannot access offset of type string on SplFixedArray
TypeError: Cannot access offset of type null on SplFixedArray
0=a
