--TEST--
A built-in that usually needs no frame raises its diagnostic once, with one
--FILE--
<?php
set_error_handler(function ($level, $message) {
    global $text;
    $text = 'replaced';
    echo '[', debug_backtrace()[1]['function'], ': ', substr($message, 0, 24), ']';
});
function calls($byte, $hex, $range) {
    global $text;
    $text = str_repeat('ab', 2) . '!';
    return [ctype_digit($byte), hexdec($hex), hex2bin($hex) !== false, ucwords($text, $range), rtrim($text, $range),
        unpack('n', $hex . $hex), $text];
}
for ($turn = 0; $turn < 300; $turn++) $usual = calls('7', '4a', 'a..c');
echo json_encode($usual), "\n";
echo json_encode(calls(55, 'x', 'c..a')), "\n";
echo json_encode(calls('x', '', '!')), "\n";
--EXPECT--
[true,74,true,"AbAb!","abab!",{"1":13409},"abab!"]
[ctype_digit: ctype_digit(): Argument ][hexdec: Invalid characters passe][hex2bin: hex2bin(): Hexadecimal i][ucwords: ucwords(): Invalid '..'-][rtrim: rtrim(): Invalid '..'-ra][true,0,false,"ReplaCed","replaced",{"1":30840},"replaced"]
[unpack: unpack(): Type n: not en][false,0,true,"Abab!","abab",false,"replaced"]
