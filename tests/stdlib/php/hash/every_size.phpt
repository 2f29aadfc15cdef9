--TEST--
hash_equals() sees each byte, and CRC-32C is the same in any pieces
--FILE--
<?php
$wrong = 0;
for ($size = 1; $size < 40; $size++) {
    $text = substr(sha1("$size"), 0, $size);
    $wrong += !hash_equals($text, strrev(strrev($text)));
    $context = hash_init('crc32c');
    for ($at = 0; $at < $size; $at++) {
        $wrong += hash_equals($text, substr_replace($text, '!', $at, 1));
        hash_update($context, $text[$at]);
    }
    $wrong += hash_final($context) !== hash('crc32c', $text);
}
echo $wrong, ' ', hash('crc32c', '123456789'), "\n";
--EXPECT--
0 e3069283
