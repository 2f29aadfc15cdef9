--TEST--
HMAC and key derivation
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
echo hash_hmac('sha256', 'message', 'key'), "\n", hash_hmac('md5', 'message', str_repeat('k', 100)), "\n";
$context = hash_init('sha256', HASH_HMAC, 'key');
hash_update($context, 'message');
echo hash_final($context), "\n", hash_pbkdf2('sha1', 'password', 'salt', 3, 45), "\n", bin2hex(hash_hkdf('sha256', 'key', 40, 'info', 'salt')), "\n";
show(hash_equals('abc', 'abc'), hash_equals('abc', 'abd'), hash_equals('abc', 'ab'));
refused(fn() => hash_update($context, 'more'));
refused(fn() => hash_hmac('crc32', 'a', 'b'));
--EXPECT--
6e9ef29b75fffc5b7abae527d58fdadb2fe42e7219011976917343065f58ed4a
f8eeb41003ac23a4d3d46d3ea22dd7cf
6e9ef29b75fffc5b7abae527d58fdadb2fe42e7219011976917343065f58ed4a
6b4e26125c25cf21ae35ead955f479ea2e71f6ff9e400
9ca0d662557439e3b83365f2da4626d35da195c6d9d1779f09838cf9e408966ece99106e2585ace6
[true,false,false]
TypeError: hash_update(): Argument #1 ($context) must be a valid, non-finalized HashContext
ValueError: hash_hmac(): Argument #1 ($algo) must be a valid cryptographic hashing algorithm
