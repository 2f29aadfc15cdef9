--TEST--
A string that is compared with itself is equal to it
--FILE--
<?php
foreach ([str_repeat('aé', 500), 'NAN', '1e1000', ' 1', ''] as $text) {
    $same = $text;
    echo json_encode([
        $text == $same, $text <=> $same, $text < $same, strcmp($text, $same), strncasecmp($text, $same, 2),
        strnatcmp($text, $same), in_array($text, [$same], true), substr_compare($text, $same, 0, 1),
    ]), "\n";
}
--EXPECT--
[true,0,false,0,0,0,true,0]
[true,0,false,0,0,0,true,0]
[true,0,false,0,0,0,true,0]
[true,0,false,0,0,0,true,0]
[true,0,false,0,0,0,true,0]
