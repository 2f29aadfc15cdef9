--TEST--
Text converts between the known encodings, and others are refused
--FILE--
<?php
echo bin2hex(mb_convert_encoding('é€', 'ISO-8859-1')), ' ', mb_convert_encoding("\xE9", 'UTF-8', 'latin1'), "\n";
echo mb_detect_encoding('é', 'ISO-8859-1, UTF-8'), ' ', mb_detect_encoding('e'), ' ', mb_ord('€'), mb_chr(0x20AC), "\n";
echo mb_decode_numericentity('&#233;&#x20AC &#65;', [0x80, 0xFFFF, 0, 0xFFFF]), "\n";
try { mb_strlen('a', 'Klingon'); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
e93f é
UTF-8 ASCII 8364€
é€ &#65;
mb_strlen(): Argument #2 ($encoding) must be a valid encoding, "Klingon" given
