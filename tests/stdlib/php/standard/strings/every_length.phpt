--TEST--
Functions that work a block at a time agree with a loop over bytes at every length
--FILE--
<?php
$each = fn(string $text, callable $change) => implode(array_map($change, str_split($text)));
$source = str_repeat('aB ,~é/z"', 16);
for ($size = 0; $size <= 140; $size++) {
    $text = substr($source, $size % 3, $size);
    $checks = [
        strtoupper($text) === $each($text, fn($byte) => ctype_lower($byte) ? chr(ord($byte) - 32) : $byte),
        urlencode($text) === $each($text, 'urlencode'),
        rawurlencode($text) === $each($text, 'rawurlencode'),
        ucwords($text) === preg_replace_callback('/(?<=^| )[a-z]/', fn($m) => chr(ord($m[0]) - 32), $text),
        explode(',', $text) === preg_split('/,/', $text),
        strpos("$text!", '!') === $size && !str_contains($text, "\0") && !str_contains($text, "\1"),
        strcspn($text, "\0\1") === $size,
        json_decode(json_encode($plain = str_repeat('x', $size) . '"')) === $plain,
    ];
    if (in_array(false, $checks, true)) echo "$size: ", json_encode($checks), "\n";
}
echo ucwords(strtolower('ONE two')), "\n";
--EXPECT--
One Two
