--TEST--
get_resources() and get_extension_funcs()
--FILE--
<?php
$open = fopen('php://memory', 'r');
$closed = fopen('php://memory', 'r');
fclose($closed);
var_dump(get_resources('stream')[(int) $open] === $open, array_values(get_resources('Unknown')) === [$closed], isset(get_resources()[(int) $closed]));
try { get_resources('none'); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
$functions = get_extension_funcs('JSON');
sort($functions);
echo implode(' ', $functions), "\n";
var_dump(get_extension_funcs('none'), get_extension_funcs('Reflection'));
--EXPECT--
bool(true)
bool(true)
bool(true)
get_resources(): Argument #1 ($type) must be a valid resource type
json_decode json_encode json_last_error json_last_error_msg json_validate
bool(false)
bool(false)
