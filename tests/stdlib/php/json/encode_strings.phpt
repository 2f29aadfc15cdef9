--TEST--
every escape works at every offset in a long string
--FILE--
<?php
$special = "\"\\/<>&'\x08\x0b\x7fé\u{2028}\u{1F600}";
foreach ([0, JSON_HEX_TAG | JSON_HEX_AMP | JSON_HEX_APOS | JSON_HEX_QUOT, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE] as $flags) {
    $escaped = substr(json_encode($special, $flags), 1, -1);
    echo str_replace("\x7f", 'DEL', $escaped), "\n";
    foreach ([...range(0, 33), ...range(4075, 4100)] as $offset) {
        $padding = str_repeat('x', $offset);
        $json = json_encode("$padding$special$padding", $flags);
        if ($json !== "\"$padding$escaped$padding\"" || json_decode($json) !== "$padding$special$padding") echo "wrong at $offset\n";
    }
}
echo json_encode("a\xe2\x82b\xc0\x80", JSON_INVALID_UTF8_SUBSTITUTE);
--EXPECT--
\"\\\/<>&'\b\u000bDEL\u00e9\u2028\ud83d\ude00
\u0022\\\/\u003C\u003E\u0026\u0027\b\u000bDEL\u00e9\u2028\ud83d\ude00
\"\\/<>&'\b\u000bDELé\u2028😀
"a\ufffdb\ufffd\ufffd"
