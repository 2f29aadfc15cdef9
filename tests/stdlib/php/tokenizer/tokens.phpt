--TEST--
token_get_all() keeps every byte, and TOKEN_PARSE turns keywords into names
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
function names($code, $flags = 0) {
    $name = fn($token) => is_array($token) ? token_name($token[0]) . "@$token[2]" : $token;
    echo implode(' ', array_map($name, token_get_all($code, $flags))), "\n";
}
names("a<?php // c\n\$x = \"v\$y[0]\" . b\"{\$z}\"; __halt_compiler(); rest");
names('<?php class A{const LIST=A::class;function static(){f(array:1);}}');
names('<?php class A{const LIST=A::class;function static(){f(array:1);}}', TOKEN_PARSE);
attempt(fn() => names('<?php a b', TOKEN_PARSE));
--EXPECT--
T_INLINE_HTML@1 T_OPEN_TAG@1 T_COMMENT@1 T_WHITESPACE@1 T_VARIABLE@2 T_WHITESPACE@2 = T_WHITESPACE@2 " T_ENCAPSED_AND_WHITESPACE@2 T_VARIABLE@2 [ T_NUM_STRING@2 ] " T_WHITESPACE@2 . T_WHITESPACE@2 b" T_CURLY_OPEN@2 T_VARIABLE@2 } " ; T_WHITESPACE@2 T_HALT_COMPILER@2 ( ) ; T_INLINE_HTML@2
T_OPEN_TAG@1 T_CLASS@1 T_WHITESPACE@1 T_STRING@1 { T_CONST@1 T_WHITESPACE@1 T_LIST@1 = T_STRING@1 T_DOUBLE_COLON@1 T_CLASS@1 ; T_FUNCTION@1 T_WHITESPACE@1 T_STATIC@1 ( ) { T_STRING@1 ( T_ARRAY@1 : T_LNUMBER@1 ) ; } }
T_OPEN_TAG@1 T_CLASS@1 T_WHITESPACE@1 T_STRING@1 { T_CONST@1 T_WHITESPACE@1 T_STRING@1 = T_STRING@1 T_DOUBLE_COLON@1 T_STRING@1 ; T_FUNCTION@1 T_WHITESPACE@1 T_STRING@1 ( ) { T_STRING@1 ( T_STRING@1 : T_LNUMBER@1 ) ; } }
ParseError: syntax error, unexpected identifier "b"
