--TEST--
A property that is unset in a hot loop goes to __get
--FILE--
<?php
class Lazy { public int $value = 1; function __get($name) { echo "loaded\n"; return $this->$name = 10; } }
$lazy = new Lazy;
$sum = 0;
for ($i = 0; $i < 2000; $i++) {
    if ($i === 1500) unset($lazy->value);
    $sum += $lazy->value;
}
echo $sum, "\n";
--EXPECT--
loaded
6500
