--TEST--
A long string or list is copied whole, wherever in a page the copy starts
--FILE--
<?php
mt_srand(5);
$bytes = '';
for ($i = 0; $i < 200_003; $i++) $bytes .= chr(mt_rand(0, 255));
$digest = hash_init('md5');
foreach ([2048, 2049, 2112, 8191, 200_003] as $size) {
    $text = substr($bytes, 0, $size);
    // Every distance within a page, for the shorter ones.
    for ($shift = 1; $shift <= ($size < 3000 ? 4100 : 70); $shift++) {
        $prefix = str_repeat('-', $shift);
        hash_update($digest, crc32($prefix . $text) . crc32(sprintf('%s%s', $prefix, $text)));
        hash_update($digest, (string) crc32(implode('', [$prefix, $text])));
    }
}
echo hash_final($digest), "\n";

$list = range(1, 20_001);
$wrong = 0;
for ($shift = 1; $shift <= 256; $shift++) {
    $wrong += (int) (array_merge(range(1 - $shift, 0), $list) !== range(1 - $shift, 20_001));
}
echo $wrong, " wrong\n";
?>
--EXPECT--
430473fb813451aafafcacbd7ea5b7b1
0 wrong
