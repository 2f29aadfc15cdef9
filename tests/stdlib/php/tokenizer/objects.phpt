--TEST--
PhpToken
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
class Token extends PhpToken { public $extra = 1; }
foreach (Token::tokenize("<?php\necho 1;") as $token) {
    echo json_encode([$token, $token->getTokenName(), $token->isIgnorable(), $token->is([T_ECHO, ';'])]), "\n";
}
attempt(fn() => (new PhpToken(300, 'x'))->is(1.5));
--EXPECT--
[{"id":394,"text":"<?php\n","line":1,"pos":0,"extra":1},"T_OPEN_TAG",true,false]
[{"id":291,"text":"echo","line":2,"pos":6,"extra":1},"T_ECHO",false,true]
[{"id":397,"text":" ","line":2,"pos":10,"extra":1},"T_WHITESPACE",true,false]
[{"id":260,"text":"1","line":2,"pos":11,"extra":1},"T_LNUMBER",false,false]
[{"id":59,"text":";","line":2,"pos":12,"extra":1},";",false,true]
TypeError: PhpToken::is(): Argument #1 ($kind) must be of type string|int|array, float given
