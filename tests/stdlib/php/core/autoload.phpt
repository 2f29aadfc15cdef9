--TEST--
Autoloaders run in order, once each
--FILE--
<?php
class Loader { static function load($name) { echo "static $name\n"; } function __call($method, $names) { echo "$method $names[0]\n"; } }
$loader = new Loader;
spl_autoload_register('Loader::load');
spl_autoload_register(['Loader', 'load']);
spl_autoload_register([$loader, 'magic'], true, true);
echo json_encode(spl_autoload_functions()), "\n";
class_exists('X');
var_dump(spl_autoload_unregister([$loader, 'magic']), spl_autoload_unregister([$loader, 'magic']));
spl_autoload_call('Y');
--EXPECT--
[[{},"magic"],["Loader","load"]]
magic X
static X
bool(true)
bool(false)
static Y
