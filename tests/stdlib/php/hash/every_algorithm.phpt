--TEST--
Each algorithm gives PHP's digests, and saves and restores a context as PHP does
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
$text = str_repeat("The quick\xff brown fox", 16);
foreach (hash_algos() as $name) {
    $all = '';
    foreach ([0, 15, 32, 56, 64, 118, 300] as $size) $all .= hash($name, substr($text, 0, $size), options: ['seed' => -$size]);
    if (in_array($name, hash_hmac_algos())) $all .= hash_hmac($name, 'message', $text);
    echo $name, ' ', hash('crc32b', $all);
    if (!in_array($name, ['xxh3', 'xxh128', 'snefru256'])) {
        $context = hash_init($name);
        hash_update($context, 'abc');
        echo ' ', hash('crc32b', serialize($context));
        hash_update($context, $text);
        $context = unserialize(serialize($context));
        hash_update($context, 'end');
        echo hash_final($context) === hash($name, "abc{$text}end") ? '' : ' differs when restored';
    }
    echo "\n";
}
show(fn () => serialize(hash_init('md5', HASH_HMAC, 'key')));
show(fn () => serialize(hash_init('xxh3')));
$damaged = fn (array $data) => unserialize('O:11:"HashContext"' . substr(serialize($data), 1));
show(fn () => $damaged(['md5', 0, [1, 2, 3, 'text'], 2, []]));
show(fn () => $damaged(['md2', 0, [str_repeat('a', 48), str_repeat('b', 16), str_repeat('c', 16), 16], 2, []]));
--EXPECT--
md2 153643ea 89e10b72
md4 be04cf63 ac8612b9
md5 8463a054 6f485aee
sha1 b213e6a2 ad92021c
sha224 42d8d880 3e6cbea6
sha256 26bc4a82 56142c20
sha384 ea7d37ba dd0e3583
sha512/224 c7d0a6bd c6ab329a
sha512/256 0a557181 1600a54b
sha512 3a9f51ab b45f10c4
sha3-224 abbd9924 40dc05a7
sha3-256 b51d7a52 259bfd1c
sha3-384 a612b459 c90f8007
sha3-512 a8dc4859 7b502869
ripemd128 787f0ee2 a59c5cdb
ripemd160 03585567 99ea9d2e
ripemd256 da77061e 507d4284
ripemd320 b7b66473 27788d31
whirlpool 10a09817 17aa7f29
tiger128,3 7a3d6e6a 9175340f
tiger160,3 e5a26467 c9a4a0a2
tiger192,3 1390e7fc ebcb0eca
tiger128,4 490ab727 a90f90fd
tiger160,4 b61072d8 f1de0450
tiger192,4 837323f2 d3b1aa38
snefru b332588d 6af4d0b2
snefru256 b332588d
gost d61852a6 3a2c700f
gost-crypto bd282743 fd90b3d9
adler32 e6a5ae68 c2557c27
crc32 7bcd8af7 3c245b53
crc32b 78452eda 89bfa91c
crc32c a3cef9ed a21d4517
fnv132 d4bf3b94 d8b8744e
fnv1a32 1460278a 7c72856e
fnv164 82a1efb2 5c32e624
fnv1a64 572bacc1 05f38d0d
joaat c22faf95 6c958429
murmur3a 64b823a5 6a330a45
murmur3c 32fe48ad 098e39ca
murmur3f 7f2a1879 8380ea5e
xxh32 5e665b0d a8a270f3
xxh64 a4fd35ac b3bf0456
xxh3 a75ad50e
xxh128 fbcd1d24
haval128,3 27b48054 5f1470f0
haval160,3 b95d1241 98b14b8a
haval192,3 981db0fa 821abc33
haval224,3 9c426bdb 1409454d
haval256,3 13df8b7c bd5a91f0
haval128,4 707b96c5 344b178f
haval160,4 96f3d639 f3ee2cf5
haval192,4 e9894241 e945db4c
haval224,4 61448563 7f562232
haval256,4 275878d9 d605f68f
haval128,5 77068289 ee646e6b
haval160,5 993335dc 29c15511
haval192,5 fe55c7ea 336aa2a8
haval224,5 9e2783a5 a5795bd6
haval256,5 d3fe6831 0c2a8f6b
Exception: HashContext with HASH_HMAC option cannot be serialized
Exception: HashContext for algorithm "xxh3" cannot be serialized
Exception: Incomplete or ill-formed serialization data ("md5" code -1012)
Exception: Incomplete or ill-formed serialization data ("md2" code -2000)
