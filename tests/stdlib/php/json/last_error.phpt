--TEST--
json_last_error() tells of the last call that did not throw
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
foreach (['{', '[[1]]', "\"\xFF\"", '[1}', "\"\n\"", '"\ud800"', '1'] as $text) show(json_decode($text, depth: 2), json_last_error());
@json_encode(NAN);
json_decode('1', flags: JSON_THROW_ON_ERROR);
show(json_last_error());
--EXPECT--
[null,4]
[null,1]
[null,5]
[null,2]
[null,3]
[null,10]
[1,0]
[7]
