--TEST--
An Argon2 hash verifies its own password only
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$hash = password_hash('secret', PASSWORD_ARGON2ID, ['memory_cost' => 64, 'time_cost' => 3]);
show(password_verify('secret', $hash), password_verify('Secret', $hash), password_verify('secret', substr($hash, 0, 40)), password_get_info($hash));
show(password_verify('from PHP', '$argon2i$v=19$m=64,t=3,p=1$WCNsW3RAzCR62GC5oy55ZA$/qutrCYbt0aIEYVyhE43JWxiNM6cS8xHG73WfQHJ/xM'));
--EXPECT--
[true,false,false,{"algo":"argon2id","algoName":"argon2id","options":{"memory_cost":64,"time_cost":3,"threads":1}}]
[true]
