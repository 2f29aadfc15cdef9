--TEST--
INI text gives PHP's values in each mode, and PHP's errors
--FILE--
<?php
define('FRUIT', 'pear');
putenv('INI_TEST=from outside');
$text = <<<'INI'
    ; a comment
    plain = two words  ; another
    switch = On
    nothing = null
    count = 007
    ratio = 0.5
    mask = E_ALL & ~(E_NOTICE | 2)
    joined = FRUIT " \"tree\" " ${INI_TEST} ${INI_ABSENT:-instead}
    path = "C:\folder\"
    [first part]
    list[] = 1
    list[FRUIT] = 'a;b'
    INI;
foreach ([INI_SCANNER_NORMAL, INI_SCANNER_RAW, INI_SCANNER_TYPED] as $mode) {
    echo json_encode(parse_ini_string($text, true, $mode)), "\n";
}
echo json_encode(parse_ini_string($text)), "\n";
foreach (["a = (1\n", "a = \"open", "[open\n", "yes = 1", "a[x]\n", "\n\na = b = c", 'a = ${open'] as $bad) {
    var_dump(@parse_ini_string($bad));
    echo error_get_last()['message'];
}
--EXPECT--
{"plain":"two words","switch":"1","nothing":"","count":"007","ratio":"0.5","mask":"30709","joined":"pear \"tree\" from outside instead","path":"C:\\folder\\","first part":{"list":{"0":"1","pear":"a;b"}}}
{"plain":"two words","switch":"On","nothing":"null","count":"007","ratio":"0.5","mask":"E_ALL & ~(E_NOTICE | 2)","joined":"FRUIT \" \\\"tree\\\" \" ${INI_TEST} ${INI_ABSENT:-instead}","path":"C:\\folder\\","first part":{"list":{"0":"1","pear":"'a"}}}
{"plain":"two words","switch":true,"nothing":null,"count":7,"ratio":0.5,"mask":30709,"joined":"pear \"tree\" from outside instead","path":"C:\\folder\\","first part":{"list":{"0":1,"pear":"a;b"}}}
{"plain":"two words","switch":"1","nothing":"","count":"007","ratio":"0.5","mask":"30709","joined":"pear \"tree\" from outside instead","path":"C:\\folder\\","list":{"0":"1","pear":"a;b"}}
bool(false)
syntax error, unexpected END_OF_LINE, expecting '^' or '|' or '&' or ')' in Unknown on line 2
bool(false)
syntax error, unexpected end of file, expecting TC_DOLLAR_CURLY or TC_QUOTED_STRING or '"' in Unknown on line 1
bool(false)
syntax error, unexpected end of file, expecting ']' in Unknown on line 1
bool(false)
syntax error, unexpected BOOL_TRUE in Unknown on line 1
bool(false)
syntax error, unexpected END_OF_LINE, expecting '=' in Unknown on line 2
bool(false)
syntax error, unexpected '=' in Unknown on line 3
bool(false)
syntax error, unexpected end of file, expecting TC_FALLBACK or '}' in Unknown on line 1
