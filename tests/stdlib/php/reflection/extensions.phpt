--TEST--
ReflectionExtension lists what an extension has
--FILE--
<?php
$json = new ReflectionExtension('JSON');
echo json_encode([$json->getName(), $json->getVersion() === PHP_VERSION, $json->isPersistent(), $json->isTemporary(), $json->getDependencies()]), "\n";
$sorted = function (array $names) { sort($names); return implode(' ', $names) . "\n"; };
echo $sorted(array_keys($json->getFunctions())), $sorted($json->getClassNames()), $sorted(array_column($json->getClasses(), 'name'));
var_dump($json->getConstants()['JSON_THROW_ON_ERROR'], (new ReflectionExtension('pcre'))->getINIEntries()['pcre.backtrack_limit']);
var_dump(str_contains($json->__toString(), "    Function [ <internal:json> function json_last_error ] {\n"));
(new ReflectionExtension('Reflection'))->info();
var_dump(extension_loaded('parallel'));
--EXPECT--
["json",true,true,false,[]]
json_decode json_encode json_last_error json_last_error_msg json_validate
JsonException JsonSerializable
JsonException JsonSerializable
int(4194304)
string(7) "1000000"
bool(true)

Reflection

Reflection => enabled
bool(false)
