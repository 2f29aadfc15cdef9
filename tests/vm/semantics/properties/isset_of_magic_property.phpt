--TEST--
isset() of a magic property that is a long way before the end of its branch
--FILE--
<?php
class Bag { function __isset($name) { return $name === 'there'; } function __get($name) { return 1; } }
$branch = str_repeat('$count++;', 400);
$test = eval("return function (\$bag) { \$count = 0; if (isset(\$bag->there)) { $branch } if (isset(\$bag->gone)) { $branch } return \$count; };");
echo $test(new Bag), "\n";
--EXPECT--
400
