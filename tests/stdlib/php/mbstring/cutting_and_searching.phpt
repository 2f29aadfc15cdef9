--TEST--
Text is cut, padded and searched by characters
--FILE--
<?php
$text = 'añoÑ日本ño';
echo json_encode([mb_substr($text, -4, -1), mb_strcut($text, 2, 6), mb_str_split($text, 3), mb_strpos($text, 'ñ', 2),
    mb_strrpos($text, 'ñ', -3), mb_stripos($text, 'ñ日'), mb_strrchr($text, 'ñ', true), mb_strwidth($text),
    mb_strimwidth($text, 1, 6, '…'), mb_str_pad('é', 6, '¡!', STR_PAD_BOTH), mb_trim("\u{3000}é\u{a0}"), mb_rtrim('aéé', 'é')], JSON_UNESCAPED_UNICODE);
--EXPECT--
["日本ñ","ñoÑ",["año","Ñ日本","ño"],6,1,3,"añoÑ日本",10,"ñoÑ日…","¡!é¡!¡","é","a"]
