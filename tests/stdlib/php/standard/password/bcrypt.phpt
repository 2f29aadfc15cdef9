--TEST--
A bcrypt hash verifies its own password only
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
$hash = password_hash('secret', PASSWORD_DEFAULT, ['cost' => 4]);
show(password_verify('secret', $hash), password_verify('Secret', $hash), password_verify('', ''), password_verify('a', '*0'), password_get_info($hash));
show(password_needs_rehash($hash, PASSWORD_BCRYPT), password_needs_rehash($hash, PASSWORD_BCRYPT, ['cost' => 4]));
show(password_verify('from PHP', '$2y$04$IN7AJ7Egb.rtto52EahGNufIwvdeE2d9KJWbcymcn6TSSVpo8eBDG'));
refused(fn() => password_hash("a\0b", PASSWORD_BCRYPT));
--EXPECT--
[true,false,false,false,{"algo":"2y","algoName":"bcrypt","options":{"cost":4}}]
[true,false]
[true]
ValueError: Bcrypt password must not contain null character
