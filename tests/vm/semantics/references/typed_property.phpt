--TEST--
A reference keeps to the type of each property that holds it
--FILE--
<?php
class Box { public int $number = 0; }
$box = new Box;
$alias = &$box->number;
for ($i = 0; $i < 1000; $i++) $alias = $i % 2 ? "$i" : $i;
var_dump($box->number);
try { $alias = 'text'; } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
$alias = PHP_INT_MAX;
try { $alias++; } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
unset($box);
var_dump($alias = 'free');
--EXPECT--
int(999)
Cannot assign string to reference held by property Box::$number of type int
Cannot increment a reference held by property Box::$number of type int past its maximal value
string(4) "free"
