--TEST--
Each algorithm gives its digest, at once or in pieces
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$message = str_repeat('The quick brown fox. ', 20);
foreach (explode(' ', 'md2 md4 md5 sha1 sha224 sha256 sha384 sha512/224 sha512/256 sha512 sha3-224 sha3-256 sha3-384 sha3-512 ripemd160 adler32 crc32 crc32b crc32c fnv132 fnv1a32 fnv164 fnv1a64 xxh32 xxh64 xxh3 xxh128') as $name) {
    $context = hash_init($name);
    hash_update($context, substr($message, 0, 7));
    $copy = clone $context;
    hash_update($copy, substr($message, 7));
    echo $name, ' ', substr(hash($name, $message), 0, 32), hash_final($copy) === hash($name, $message) ? '' : ' differs in pieces', "\n";
}
show(md5(''), sha1('abc'), crc32('123456789'), hash('xxh3', 'a', options: ['seed' => 1]));
--EXPECT--
md2 b33284d6d321f4c350a0a24193b48261
md4 31b1c2c822d8e32ed0fa44079ca89370
md5 a0142eafbe75c09904bcc914f77c9dc9
sha1 ca21b4ea5b8c7624eb9d6626dfef80d5
sha224 52ac589c8f3dead38d458cbbaa8b8608
sha256 bcc68b797ed76a8f002a9acedb0f5d26
sha384 d4dd9ae3004ab88a82b6770a39cf7547
sha512/224 97b14fd0dfb6b775ad7bef42b475839a
sha512/256 d4c1ae15d86b3bf8dff47f3f3ea8884d
sha512 febb760e3a95d9286bb55b228a164211
sha3-224 06308506d356572469619955d6162a56
sha3-256 b135aa64acc94d0c60be449cde892e3a
sha3-384 9d97735504b549132dcb6bf1da51b368
sha3-512 d86d42a253e1ad1e73ae51bc4b8baf1d
ripemd160 6cb214fc298013bd3104f79829e582eb
adler32 95559395
crc32 2103ed3c
crc32b f1527b4f
crc32c 411eaaf9
fnv132 89d3bad9
fnv1a32 4d338871
fnv164 10b51384241b17f9
fnv1a64 d477f3637b707611
xxh32 2ba33d23
xxh64 09afd513f092fa83
xxh3 9c8b7568d25db5fc
xxh128 64b82303aff74c739c8b7568d25db5fc
["d41d8cd98f00b204e9800998ecf8427e","a9993e364706816aba3e25717850c26c9cd0d89d",3421780262,"d2f6d0996f37a720"]
