--TEST--
The contents and handlers of open buffers, which flush() leaves alone
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(ob_get_contents(), ob_list_handlers());
ob_start();
echo 'outer';
ob_start(fn($text) => strtoupper($text));
echo 'inner';
$seen = [ob_implicit_flush(), flush(), ob_get_contents(), ob_list_handlers()[0], count(ob_list_handlers())];
ob_end_flush();
show($seen, ob_get_clean());
--EXPECT--
[false,[]]
[[null,null,"inner","default output handler",2],"outerINNER"]
