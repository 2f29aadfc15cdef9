--TEST--
A ReflectionAttribute describes its arguments, with their names resolved
--FILE--
<?php
namespace Shop;
use Other\Price;
#[Bare, Literals("two\nlines", 1.0, null, list: [1, 2], map: ['a' => true, 5 => []])]
#[Names(LIMIT + 1, \GLOBAL_LIMIT, Price::LOW, self::HIGH, new Price(null), strlen(...), \strlen(...))]
class Item {}
foreach (new \ReflectionClass(Item::class)->getAttributes() as $attribute) {
    if ($attribute instanceof \ReflectionAttribute) echo $attribute->__toString();
}
?>
--EXPECT--
Attribute [ Shop\Bare ]
Attribute [ Shop\Literals ] {
  - Arguments [5] {
    Argument #0 [ 'two\nlines' ]
    Argument #1 [ 1.0 ]
    Argument #2 [ NULL ]
    Argument #3 [ list = [1, 2] ]
    Argument #4 [ map = ['a' => true, 5 => []] ]
  }
}
Attribute [ Shop\Names ] {
  - Arguments [7] {
    Argument #0 [ Shop\LIMIT + 1 ]
    Argument #1 [ GLOBAL_LIMIT ]
    Argument #2 [ \Other\Price::LOW ]
    Argument #3 [ self::HIGH ]
    Argument #4 [ new \Other\Price(null) ]
    Argument #5 [ Shop\strlen(...) ]
    Argument #6 [ \strlen(...) ]
  }
}
