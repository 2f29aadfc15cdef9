--TEST--
A token's string is its text
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(array_map(fn(PhpToken $token) => $token->__toString(), PhpToken::tokenize('<?php f( $a );')));
--EXPECT--
[["<?php ","f","("," ","$a"," ",")",";"]]
