--TEST--
Ciphers, digests and keys from passwords
--FILE--
<?php
require 'common.inc';
$key = str_repeat('k', 32);
foreach (['aes-128-cbc', 'AES-256-CTR', 'aes-192-ecb', 'des-ede3-cbc', 'chacha20'] as $cipher) {
    $iv = str_repeat('i', openssl_cipher_iv_length($cipher));
    $text = openssl_encrypt('oak and ash', $cipher, $key, 0, $iv);
    echo openssl_cipher_key_length($cipher), " $text ", openssl_decrypt($text, $cipher, $key, 0, $iv), "\n";
}
foreach (['aes-256-gcm', 'aes-256-ccm', 'aes-256-ocb', 'chacha20-poly1305'] as $cipher) {
    $iv = 'twelve bytes';
    $text = openssl_encrypt('oak', $cipher, $key, 0, $iv, $tag, 'more');
    show(fn () => [$text, bin2hex($tag), openssl_decrypt($text, $cipher, $key, 0, $iv, $tag, 'more'),
                   openssl_decrypt($text, $cipher, $key, 0, $iv, $tag, 'less')]);
}
$iv = str_repeat('i', 16);
show(
    fn () => openssl_encrypt('a', 'aes-128-cbc', 'short'),
    fn () => openssl_encrypt('a', 'aes-128-cbc', 'short', 0, 'iv'),
    fn () => openssl_encrypt('a', 'aes-128-cbc', 'short', 0, "$iv more"),
    fn () => openssl_encrypt('a', 'aes-128-cbc', 'short', OPENSSL_DONT_ZERO_PAD_KEY, $iv),
    fn () => openssl_encrypt('a', 'aes-128-cbc', $key, OPENSSL_ZERO_PADDING, $iv),
    fn () => bin2hex(openssl_encrypt($iv, 'aes-128-cbc', $key, OPENSSL_ZERO_PADDING | OPENSSL_RAW_DATA, $iv)),
    fn () => [openssl_encrypt('', 'aes-128-gcm', $key, 0, $iv, $tag, '', 4), bin2hex($tag)],
    fn () => openssl_encrypt('a', 'aes-128-gcm', $key, 0, $iv),
    fn () => openssl_encrypt('a', 'aes-128-gcm', $key, 0, '', $tag),
    fn () => openssl_encrypt('a', 'aes-128-gcm', $key, 0, $iv, $tag, '', 17),
    fn () => openssl_encrypt('a', 'aes-128-ccm', $key, 0, 'twelve bytes', $tag, '', 3),
    fn () => openssl_decrypt('YQ==', 'aes-128-gcm', $key, 0, $iv),
    fn () => openssl_encrypt($key, 'aes-128-wrap', $key, 0, '12345678'),
    fn () => openssl_encrypt('a', 'rot13', $key),
    fn () => openssl_cipher_iv_length(''),
    fn () => [openssl_digest('oak', 'sha3-224'), strlen(openssl_digest('oak', 'RSA-SHA1', true)), openssl_digest('', 'x')],
    fn () => bin2hex(openssl_pbkdf2('secret', 'salt', 45, 3)),
    fn () => bin2hex(openssl_pbkdf2(str_repeat('long', 50), '', 10, 2, 'sha512')),
    fn () => bin2hex(openssl_pbkdf2('secret', 'salt', 40, 2, 'blake2s256')),
    fn () => openssl_pbkdf2('secret', 'salt', 10, 0),
    fn () => openssl_pbkdf2('secret', 'salt', 0, 1),
    fn () => [strlen(openssl_random_pseudo_bytes(9, $is_strong)), $is_strong],
    fn () => openssl_random_pseudo_bytes(0),
    fn () => [in_array('aes-256-gcm', openssl_get_cipher_methods()), in_array('aes256', openssl_get_cipher_methods(true)),
              in_array('sha256', openssl_get_md_methods()), in_array('prime256v1', openssl_get_curve_names())],
);
while (openssl_error_string());
openssl_decrypt($iv, 'aes-128-cbc', $iv, OPENSSL_RAW_DATA, $iv);
var_dump(openssl_error_string(), openssl_error_string());
--EXPECT--
16 RjTy+/Lt8apWrXj5CayN9A== oak and ash
32 ddBJwWJezwMxLDE= oak and ash
24 vnAb7y4dYz7T2z1dVcDEKA== oak and ash
24 LgHqAAvGt2DNpeFmUK8C0A== oak and ash
32 poPEYNYQb4Sf5Pw= oak and ash
["EPv2","a697f8c7ca5044090789e4133a8344c5","oak",false]
["9W1V","768c8a443e7e0c6453ebbdc1e396f91c","oak",false]
["q3WP","78cdf78243ceeed684dace15a7d6d07d","oak",false]
["5stW","fe1987154bf870169a0c0d07bb7670a6","oak",false]
! openssl_encrypt(): Using an empty Initialization Vector (iv) is potentially insecure and not recommended
"+M+qJLYio9EnMh6Tl/1Yxg=="
! openssl_encrypt(): IV passed is only 2 bytes long, cipher expects an IV of precisely 16 bytes, padding with \0
"JYi3UYfJXkxNmDG1sWPCsA=="
! openssl_encrypt(): IV passed is 21 bytes long which is longer than the 16 expected by selected cipher, truncating
"Wc80wu7Lki4GfG+Rbrnzkg=="
! openssl_encrypt(): Key length cannot be set for the cipher algorithm
false
false
"9523a25e5b782a55e16bc7a7c0591b7f"
["","c5cefbf7"]
! openssl_encrypt(): A tag should be provided when using AEAD mode
false
! openssl_encrypt(): Setting of IV length for AEAD mode failed
false
! openssl_encrypt(): Retrieving verification tag failed
false
! openssl_encrypt(): Setting tag length for AEAD cipher failed
false
false
"mCq7DNkgWK69eLlgoe2Q5DNLfUen0GMyhOIIq4daEBFRo+MTeWiiQA=="
! openssl_encrypt(): Unknown cipher algorithm
false
ValueError: openssl_cipher_iv_length(): Argument #1 ($cipher_algo) must not be empty
! openssl_digest(): Unknown digest algorithm
["ae0f22ccb50f101edf1b2b2a9b17823a167ca758a1fda9184018a83f",20,false]
"264b35529eaa6736c73791275f5c38e2dd4895298ad5e6acaf7dd579a3d7065b33c8d7f5fdec33c947afc5aa3b"
"7a16779dfe2e8a5489ae"
"b871ae2afe5ec0f3136832b01f10ea4fbf86e784073f05ae06cedb7b35bd8555f3fe55a7223e8739"
false
ValueError: openssl_pbkdf2(): Argument #3 ($key_length) must be greater than 0
[9,true]
ValueError: openssl_random_pseudo_bytes(): Argument #1 ($length) must be greater than 0
[true,true,true,true]
string(45) "error:1C800064:Provider routines::bad decrypt"
bool(false)
