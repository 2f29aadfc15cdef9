--TEST--
What a script can learn about its classes, functions, files and handlers
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
interface Shape {}
class Base { private $secret = 1; protected $shared = 2; static function name(...$given) { return [get_called_class(), $given]; } }
class Square extends Base {
    public $side = 3;
    static function relay() { return forward_static_call_array([Base::class, 'name'], [1, 'k' => 2]); }
}
show(Square::relay(), get_parent_class(new Square), get_parent_class('Base'), get_mangled_object_vars(new Square));
show(function_exists('\SHOW'), function_exists('strlen'), function_exists('echo'), get_defined_functions()['user']);
show(in_array('strlen', get_defined_functions()['internal']), array_intersect(['Shape', 'Countable', 'Base'], get_declared_interfaces()));
show(array_intersect(['Core', 'json', 'none'], get_loaded_extensions()), php_sapi_name(), php_ini_loaded_file(), php_ini_scanned_files());

$stream = fopen('php://memory', 'r');
show(get_resource_id($stream) === (int) $stream, get_resource_type($stream), fclose($stream), get_resource_type($stream));

file_put_contents(__DIR__ . '/loaded.class', '<?php class Loaded {}');
set_include_path(__DIR__);
show(spl_autoload_extensions(), spl_autoload('Loaded'), class_exists('Loaded', false));
spl_autoload_extensions('.none,.class');
show(spl_autoload_extensions(), spl_autoload('Loaded'), class_exists('Loaded', false));
show(array_map(basename(...), get_included_files()), get_required_files() === get_included_files());
unlink(__DIR__ . '/loaded.class');

show(get_exception_handler(), set_exception_handler('show'), set_exception_handler('var_dump'), get_exception_handler());
show(restore_exception_handler(), get_exception_handler());
show(user_error('mine', E_USER_WARNING));

show(gc_disable(), gc_enabled(), gc_enable(), gc_enabled());
$before = gc_status();
$cycle = new stdClass;
$cycle->self = $cycle;
unset($cycle);
gc_collect_cycles();
show(gc_status()['runs'] - $before['runs'], gc_status()['collected'] - $before['collected'], $before['running']);

$large = str_repeat('x', $before['runs'] + 4_000_000);
unset($large);
$peak = memory_get_peak_usage();
memory_reset_peak_usage();
show($peak - memory_get_peak_usage() > 3_000_000);
die("last words\n");
echo 'not reached';
--EXPECTF--
[["Square",{"0":1,"k":2}],"Base",false,{"\u0000Base\u0000secret":1,"\u0000*\u0000shared":2,"side":3}]
[true,true,false,["show"]]
[true,["Shape","Countable"]]
[["Core","json"],"cli",false,false]
[true,"stream",true,"Unknown"]
[".inc,.php",null,false]
[".none,.class",null,true]
[["introspection.php","loaded.class"],true]
[null,null,"show","var_dump"]
[true,"show"]

Warning: mine in %s on line %d
[true]
[null,false,null,true]
[1,1,false]
[true]
last words
