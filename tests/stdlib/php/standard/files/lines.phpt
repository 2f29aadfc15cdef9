--TEST--
file() with each of its flags, on CRLF and without a last newline
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

file_put_contents('text', "a\r\n\r\n\nb");
foreach ([0, FILE_SKIP_EMPTY_LINES, FILE_IGNORE_NEW_LINES, FILE_IGNORE_NEW_LINES | FILE_SKIP_EMPTY_LINES] as $flags) {
    show(file('text', $flags));
}
show(file_get_contents('text', offset: -2), file_get_contents('text', offset: 1, length: 2));
--EXPECT--
[["a\r\n","\r\n","\n","b"]]
[["a\r\n","\r\n","\n","b"]]
[["a","","","b"]]
[["a","b"]]
["\nb","\r\n"]
