--TEST--
A Number gives and takes its own serialised form
--FILE--
<?php
$number = new BcMath\Number('-12.50');
echo $number->__toString(), json_encode($number->__serialize()), "\n";
try { $number->__unserialize(['value' => '1']); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
-12.50{"value":"-12.50"}
Cannot modify readonly property BcMath\Number::$value
