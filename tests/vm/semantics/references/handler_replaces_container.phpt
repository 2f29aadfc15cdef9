--TEST--
An assignment stops if the handler of its own diagnostic takes the container away
--FILE--
<?php
set_error_handler(function ($level, $message) {
    echo "$message\n";
    $GLOBALS['container'] = 0;
});
$container = ['inner' => false];
$container['inner'][$undefined] = 1;
var_dump($container);
$container = 'text';
$container[$undefined] = 'x';
var_dump($container);
?>
--EXPECT--
Automatic conversion of false to array is deprecated
int(0)
Undefined variable $undefined
String offset cast occurred
int(0)
