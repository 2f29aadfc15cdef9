--TEST--
A GMP number gives and takes its own serialised form
--FILE--
<?php
$number = new GMP(255);
echo json_encode($number->__serialize()), "\n";
$number->__unserialize(['-10']);
echo $number, "\n";
try { $number->__unserialize(['xyz']); } catch (Exception $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
["ff"]
-16
Could not unserialize number
