--TEST--
Hashes of files, copies of a context, and the lists of algorithms
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
file_put_contents('hashed.txt', 'abc');
$context = hash_init('md5');
hash_update($context, 'x');
$copy = hash_copy($context);
show(hash_update_file($context, 'hashed.txt'), $copy->__debugInfo(), $copy instanceof HashContext);
show(hash_final($context), hash_final($copy), hash_file('sha1', 'hashed.txt'), bin2hex(hash_file('crc32b', 'hashed.txt', true)));
unlink('hashed.txt');
$some = ['md5', 'sha3-256', 'crc32c', 'xxh3', 'none'];
show(array_intersect($some, hash_algos()), array_intersect($some, hash_hmac_algos()), password_algos()[0]);
--EXPECT--
[true,{"algo":"md5"},true]
["6ffeb24dbea49bd0d2a744a144298ac9","9dd4e461268c8034f5c8564e155c67a6","a9993e364706816aba3e25717850c26c9cd0d89d","352441c2"]
[["md5","sha3-256","crc32c","xxh3"],["md5","sha3-256"],"2y"]
