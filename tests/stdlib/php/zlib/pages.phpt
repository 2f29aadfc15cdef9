--TEST--
ob_gzhandler compresses for a client that accepts it
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

$results = [ob_gzhandler('a', PHP_OUTPUT_HANDLER_START), zlib_get_coding_type()];
$_SERVER['HTTP_ACCEPT_ENCODING'] = 'br, gzip';
ob_start();
ob_start('ob_gzhandler');
echo 'one ';
ob_flush();
echo 'two';
ob_end_flush();
show(gzdecode(ob_get_clean()), zlib_get_coding_type(), $results);
--EXPECTF--
["one two","gzip",[false,false]]
