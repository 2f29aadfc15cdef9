--TEST--
A file with a BOM, CRLF or no last newline reads as a clean one
--FILE--
<?php
$clean = "[a]\nname = \"x\" ; why\nsize = 2\n";
foreach ([$clean, "\xEF\xBB\xBF$clean", str_replace("\n", "\r\n", $clean), rtrim($clean), "a = 1\n&"] as $text) {
    file_put_contents(__DIR__ . '/sample.ini', $text);
    echo json_encode(parse_ini_file(__DIR__ . '/sample.ini', true)), "\n";
}
unlink(__DIR__ . '/sample.ini');
var_dump(parse_ini_file('absent.ini'));
--EXPECTF--
{"a":{"name":"x","size":"2"}}
{"a":{"name":"x","size":"2"}}
{"a":{"name":"x","size":"2"}}
{"a":{"name":"x","size":"2"}}

Warning: syntax error, unexpected '&' in %s/sample.ini on line 2
 in %s on line 5
false

Warning: parse_ini_file(absent.ini): Failed to open stream: No such file or directory in %s on line 8
bool(false)
