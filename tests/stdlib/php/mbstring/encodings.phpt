--TEST--
Text goes to each family of encodings and back, and is measured and cut there
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
function attempt(Closure $work) { try { show($work()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
foreach (['UTF-16LE', 'UTF-32', 'UCS-2', 'UTF-7', 'UTF7-IMAP', 'Windows-1252', 'KOI8-R', 'SJIS', 'CP932', 'EUC-JP', 'CP51932', 'SJIS-2004',
    'ISO-2022-JP', 'JIS', 'GB18030', 'HZ', 'EUC-KR', 'ISO-2022-KR'] as $name) {
    $text = mb_convert_encoding('aЖ+日本&b', $name);
    show($name, bin2hex($text), mb_convert_encoding($text, 'UTF-8', $name), mb_strlen($text, $name), bin2hex(mb_substr($text, 1, 3, $name)),
        bin2hex(mb_strtolower($text, $name)), mb_strpos($text, mb_convert_encoding('b', $name), 0, $name), bin2hex(mb_strcut($text, 0, 5, $name)),
        count(mb_str_split($text, 2, $name)), mb_check_encoding(substr($text, 0, -1) . "\xd8", $name));
}
show(mb_convert_encoding("か\u{309a}か", 'SJIS-2004'), mb_convert_encoding("\x82\xf5", 'UTF-8', 'SJIS-2004'), mb_strtoupper('iı', 'ISO-8859-9'));
show(mb_convert_encoding("\xff\xfea\0\0\xd8", 'UTF-8', 'UTF-16'), mb_convert_encoding("\x81\x80", 'UTF-8', 'cp1252'));
show(mb_convert_encoding('é<日', 'HTML-ENTITIES'), mb_convert_encoding('&eacute;&#x41;&no;', 'UTF-8', 'HTML'));
foreach (['BASE64', 'qprint', 'UUENCODE'] as $name) show($coded = mb_convert_encoding("é=\n", $name, '8bit'), mb_convert_encoding($coded, '8bit', $name));
show(mb_encoding_aliases('latin1'), mb_preferred_mime_name('sjis-win'), mb_preferred_mime_name('UTF7-IMAP'), array_slice(mb_list_encodings(), 4, 3));
show($coded = mb_encode_numericentity('aé日', [0x80, 0xffff, 0, 0xffff], hex: true), mb_decode_numericentity($coded, [0, 0xff, 0, 0xff]));
attempt(fn() => mb_chr(65, 'UTF-7'));
--EXPECT--
["UTF-16LE","610016042b00e5652c6726006200","aЖ+日本&b",7,"16042b00e565","610036042b00e5652c6726006200",6,"61001604",4,false]
["UTF-32","00000061000004160000002b000065e50000672c0000002600000062","aЖ+日本&b",7,"000004160000002b000065e5","00000061000004360000002b000065e50000672c0000002600000062",6,"00000061",4,true]
["UCS-2","00610416002b65e5672c00260062","aЖ+日本&b",7,"0416002b65e5","00610436002b65e5672c00260062",6,"00610416",4,true]
["UTF-7","612b424259414b32586c5a7977414a672d62","aЖ+日本&b",7,"2b424259414b32586c2d","612b424459414b32586c5a7977414a672d62",6,"61",4,false]
["UTF7-IMAP","61264242592d2b265a65566e4c412d262d62","aЖ+日本&b",7,"264242592d2b265a65552d","61264244592d2b265a65566e4c412d262d62",6,"61",4,false]
["Windows-1252","613f2b3f3f2662","a?+??&b",7,"3f2b3f","613f2b3f3f2662",6,"613f2b3f3f",4,true]
["KOI8-R","61f62b3f3f2662","aЖ+??&b",7,"f62b3f","61d62b3f3f2662",6,"61f62b3f3f",4,true]
["SJIS","6184472b93fa967b2662","aЖ+日本&b",7,"84472b93fa","6184772b93fa967b2662",6,"6184472b",4,true]
["CP932","6184472b93fa967b2662","aЖ+日本&b",7,"84472b93fa","6184772b93fa967b2662",6,"6184472b",4,true]
["EUC-JP","61a7a82bc6fccbdc2662","aЖ+日本&b",7,"a7a82bc6fc","61a7d82bc6fccbdc2662",6,"61a7a82b",4,false]
["CP51932","61a7a82bc6fccbdc2662","aЖ+日本&b",7,"a7a82bc6fc","61a7d82bc6fccbdc2662",6,"61a7a82b",4,false]
["SJIS-2004","6184472b93fa967b2662","aЖ+日本&b",7,"84472b93fa","6184772b93fa967b2662",6,"6184472b",4,true]
["ISO-2022-JP","611b244227281b28422b1b2442467c4b5c1b28422662","aЖ+日本&b",7,"1b244227281b28422b1b2442467c1b2842","611b244227581b28422b1b2442467c4b5c1b28422662",6,"61",4,false]
["JIS","611b244227281b28422b1b2442467c4b5c1b28422662","aЖ+日本&b",7,"1b244227281b28422b1b2442467c1b2842","611b244227581b28422b1b2442467c4b5c1b28422662",6,"61",4,true]
["GB18030","61a7a82bc8d5b1be2662","aЖ+日本&b",7,"a7a82bc8d5","61a7d82bc8d5b1be2662",6,"61a7a82b",4,false]
["HZ","617e7b27287e7d2b7e7b4855313e7e7d2662","aЖ+日本&b",7,"7e7b27287e7d2b7e7b48557e7d","617e7b27587e7d2b7e7b4855313e7e7d2662",6,"61",4,false]
["EUC-KR","61aca82beceddce22662","aЖ+日本&b",7,"aca82beced","61acd82beceddce22662",6,"61aca82b",4,false]
["ISO-2022-KR","1b242943610e2c280f2b0e6c6d5c620f2662","aЖ+日本&b",7,"1b2429430e2c280f2b0e6c6d0f","1b242943610e2c580f2b0e6c6d5c620f2662",6,"1b24294361",4,false]
["x82f582a9","か゚","xddc4b1"]
["a?","€"]
8192: mb_convert_encoding(): Handling HTML entities via mbstring is deprecated; use htmlspecialchars, htmlentities, or mb_encode_numericentity/mb_decode_numericentity instead
["&eacute;<&#26085;","éA&no;"]
8192: mb_convert_encoding(): Handling Base64 via mbstring is deprecated; use base64_encode/base64_decode instead
["w6k9Cg==","é=\n"]
8192: mb_convert_encoding(): Handling QPrint via mbstring is deprecated; use quoted_printable_encode/quoted_printable_decode instead
["=C3=A9=3D\r\n","é=\r\n"]
8192: mb_convert_encoding(): Handling Uuencode via mbstring is deprecated; use convert_uuencode/convert_uudecode instead
["begin 0644 filename\n$PZD]\"@``\n","é=\n"]
2: mb_preferred_mime_name(): No MIME preferred name corresponding to "UTF7-IMAP"
[["ISO8859-1","latin1"],"Shift_JIS",false,["7bit","8bit","UCS-4"]]
["a&#xE9;&#x65E5;","aé&#x65E5;"]
ValueError: mb_chr() does not support the "UTF-7" encoding
