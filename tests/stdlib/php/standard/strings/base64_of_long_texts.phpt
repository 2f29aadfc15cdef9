--TEST--
base64 of a long text agrees with that of its pieces, wherever a stray byte stands
--FILE--
<?php
mt_srand(1);
for ($bytes = ''; strlen($bytes) < 700;) $bytes .= chr(mt_rand(0, 255));
$wrong = 0;
for ($size = 500; $size < 700; $size++) {
    $part = substr($bytes, 0, $size);
    $text = base64_encode($part);
    $wrong += $text !== implode(array_map(base64_encode(...), str_split($part, 3))) || base64_decode($text, true) !== $part;
}
for ($at = 0; $at < 900; $at++) {
    $stray = substr_replace($text, $at % 2 ? '*' : "\xc1", $at, 0);
    $wrong += base64_decode($stray) !== $part || base64_decode($stray, true) !== false;
}
echo $wrong, ' ', md5($text), "\n";
--EXPECT--
0 ac1d6da636356fd01dce862a4075d908
