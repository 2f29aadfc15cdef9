--TEST--
ReflectionReference tells references apart
--FILE--
<?php
$shared = 1;
$other = 2;
$array = ['a' => &$shared, 'b' => &$shared, 'c' => &$other, 4 => 'plain', 'lone' => &$lone];
unset($lone);
$id = fn($key) => ReflectionReference::fromArrayElement($array, $key)?->getId();
var_dump($id('a') === $id('b'), $id('a') === $id('c'), strlen($id('a')), $id(4), $id('lone'));
try { $id('none'); } catch (ReflectionException $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
bool(true)
bool(false)
int(20)
NULL
NULL
Array key not found
