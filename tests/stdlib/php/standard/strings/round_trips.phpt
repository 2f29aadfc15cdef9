--TEST--
Decoding undoes encoding, at every size
--FILE--
<?php
mt_srand(9);
$pairs = ['base64_encode' => 'base64_decode', 'bin2hex' => 'hex2bin', 'urlencode' => 'urldecode', 'rawurlencode' => 'rawurldecode',
    'addslashes' => 'stripslashes', 'quoted_printable_encode' => 'quoted_printable_decode', 'strrev' => 'strrev'];
$digest = '';
foreach ([...range(0, 130), 1365, 2047, 2048, 4096, 9000] as $size) {
    for ($bytes = ''; strlen($bytes) < $size;) $bytes .= chr(mt_rand(0, 255));
    foreach ($pairs as $encode => $decode) {
        if ($decode($encode($bytes)) !== $bytes) echo "$encode fails at $size\n";
        $digest = md5($digest . $encode($bytes));
    }
}
echo $digest;
--EXPECT--
9812124312e98bcf31753c5349f15952
