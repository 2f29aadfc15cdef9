--TEST--
A name that is looked up again sees what has been declared or set since
--FILE--
<?php
function ask(): void {
    echo json_encode([
        class_exists('Late'), interface_exists('Late'), is_subclass_of('Late', 'Early'), is_a('Late', 'Early', true),
        function_exists('late'), defined('LATE'), defined('\Space\LATE'), defined('Early::LATE'),
        ini_get('precision'), ini_get('absent'),
    ]), "\n";
}
class Early {}
ask();
ask();
eval('class Late extends Early {} function late() {}');
define('LATE', 1);
define('space\LATE', 2);
ini_set('precision', '5');
ask();
ask();
ini_restore('precision');
ask();

$name = str_repeat('Ear', 1 + count([])) . 'ly';
var_dump(class_exists($name));
$name .= 'Bird';
var_dump(class_exists($name));
--EXPECT--
[false,false,false,false,false,false,false,false,"14",false]
[false,false,false,false,false,false,false,false,"14",false]
[true,false,true,true,true,true,true,false,"5",false]
[true,false,true,true,true,true,true,false,"5",false]
[true,false,true,true,true,true,true,false,"14",false]
bool(true)
bool(false)
