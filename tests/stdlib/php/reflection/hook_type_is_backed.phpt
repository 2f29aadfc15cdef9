--TEST--
PropertyHookType is a backed enum
--FILE--
<?php
var_dump(PropertyHookType::Get->value, PropertyHookType::from('set'), PropertyHookType::Set instanceof BackedEnum);
--EXPECT--
string(3) "get"
enum(PropertyHookType::Set)
bool(true)
