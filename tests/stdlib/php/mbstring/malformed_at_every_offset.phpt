--TEST--
Malformed UTF-8 is found and counted wherever it lies in a long string
--FILE--
<?php
foreach (["\xE0\x80\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xC3", "\xF0\x9F\x98", "\x80", "\xC0\xAF", '😀'] as $odd) {
    $seen = [];
    for ($before = 0; $before < 40; $before++) {
        $text = str_repeat('é', 3) . str_repeat('a', $before) . $odd . str_repeat('日', 12);
        $seen[json_encode([mb_check_encoding($text), mb_strlen($text) - $before, mb_substr($text, $before + 3, 2)])] = true;
    }
    echo implode(' ', array_keys($seen)), "\n";
}
--EXPECT--
[false,18,"??"]
[false,18,"??"]
[false,19,"??"]
[false,16,"?\u65e5"]
[false,16,"?\u65e5"]
[false,16,"?\u65e5"]
[false,17,"??"]
[true,16,"\ud83d\ude00\u65e5"]
