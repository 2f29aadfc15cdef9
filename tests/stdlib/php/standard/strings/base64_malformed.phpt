--TEST--
base64_decode skips stray bytes unless it is strict
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$long = base64_encode(str_repeat('abc', 40));
show(base64_decode(chunk_split($long, 50), true) === str_repeat('abc', 40), base64_decode(substr_replace($long, '*', 40, 0), true));
show(base64_decode('Y*Q=='), base64_decode('YQ', true), base64_decode('YQ=', true), base64_decode('YQ==YQ==', true), base64_decode('Y', true));
show(hex2bin('4g'));
--EXPECTF--
[true,false]
["a","a",false,false,false]

Warning: hex2bin(): Input string must be hexadecimal string in %s on line %d
[false]
