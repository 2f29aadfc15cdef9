--TEST--
json_decode gives values, or the right error
--FILE--
<?php
foreach ([" {\"1\" : [1.5e2, -0.0, null],\r\n\"\":{}} ", '"\ud83d\ude00\n"', '12345678901234567890', '[[[1]]]', '[1}', '"a',
          "\"\xff\"", '"\ud800"', '{"\u0000":1}', '01', '[1,]', "\xef\xbb\xbf1", 'TRUE', ''] as $json) {
    $value = json_decode($json, false, 3, JSON_BIGINT_AS_STRING);
    $error = json_last_error_msg();
    echo json_encode($value), " $error ", (int) json_validate($json, 3), "\n";
}
try { json_decode('{', flags: JSON_THROW_ON_ERROR); } catch (JsonException $e) { echo $e->getCode(); }
--EXPECT--
{"1":[150,-0,null],"":{}} No error 1
"\ud83d\ude00\n" No error 1
"12345678901234567890" No error 1
null Maximum stack depth exceeded 0
null State mismatch (invalid or malformed JSON) 0
null Control character error, possibly incorrectly encoded 0
null Malformed UTF-8 characters, possibly incorrectly encoded 0
null Single unpaired UTF-16 surrogate in unicode escape 0
null The decoded property name is invalid 1
null Syntax error 0
null Syntax error 0
null Syntax error 0
null Syntax error 0
null Syntax error 0
4
