--TEST--
Work that cannot be interrupted is refused, and so is a second header (better than PHP)
--FILE--
<?php
require 'common.inc';
openssl_pkey_export(ec_key(), $locked, 'secret');
// The 2048 rounds become 0x7f000000, in the place of two bytes of the salt.
$bytes = preg_replace('/\x04\x08(.{6})..\x02\x02\x08\x00/s', "\x04\x06\$1\x02\x04\x7f\0\0\0", base64_decode(preg_replace('/-.*-/', '', $locked)));
$slow = "-----BEGIN ENCRYPTED PRIVATE KEY-----\n" . chunk_split(base64_encode($bytes), 64) . "-----END ENCRYPTED PRIVATE KEY-----\n";
[$key, $certificate] = identity('Ann');
show(
    fn () => openssl_pkey_get_private($slow, 'secret'),
    fn () => openssl_pkey_new(['private_key_bits' => 1 << 20]),
    fn () => openssl_pkey_new(['rsa' => ['n' => str_repeat('n', 9999), 'e' => "\3", 'd' => 'd']]),
    fn () => openssl_pkcs7_sign('test.cnf', 'signed', $certificate, $key, ['To' => "bob\nBcc: eve"]),
);
--EXPECT--
! openssl_pkey_get_private(): The password would take more than 10000000 rounds to check
false
! openssl_pkey_new(): Private key length must be at most 16384 bits, configured to 1048576
false
! openssl_pkey_new(): The key is longer than 16384 bits
false
! openssl_pkcs7_sign(): A header may not contain more than a single header, new line detected
false
