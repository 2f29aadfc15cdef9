--TEST--
A class that is waiting for its interface is not autoloaded
--FILE--
<?php
spl_autoload_register(function ($name) { echo "load $name\n"; var_dump(class_exists('A')); interface I {} });
class A implements I {}
var_dump(class_exists('A'));
--EXPECT--
load I
bool(false)
bool(true)
