--TEST--
Appending to a string leaves its copies alone
--FILE--
<?php
function build() {
    [$text, $copies] = ['', []];
    for ($i = 0; $i < 2000; $i++) {
        $text .= $i % 3 ? $i % 10 : "<{$i}>";
        if ($i % 500 === 0) $copies[] = $text;
        $text[0] = chr(65 + $i % 26);
    }
    $text .= $text;
    return [strlen($text), crc32($text), array_map(crc32(...), $copies)];
}
echo json_encode(build()), "\n";
--EXPECT--
[9926,1400305087,[3424120510,3928272174,366756640,428433823]]
