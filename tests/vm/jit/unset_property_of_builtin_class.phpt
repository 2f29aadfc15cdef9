--TEST--
A declared property that is unset is left to the built-in class, also where isset() is compiled
--FILE--
<?php
final class Bag extends ArrayObject { public $item = 'property'; }
function has(Bag $bag) { return [isset($bag->item), $bag->item ?? 'none']; }
$seen = [];
for ($round = 0; $round < 3000; $round++) {
    $bag = new Bag(['item' => 'element'], ArrayObject::ARRAY_AS_PROPS);
    for ($unsets = 0; $unsets < 3; $unsets++) {
        $seen[$unsets . json_encode(has($bag))] = true;
        unset($bag->item);
    }
}
print_r(array_keys($seen));
--EXPECT--
Array
(
    [0] => 0[true,"property"]
    [1] => 1[true,"element"]
    [2] => 2[false,"none"]
)
