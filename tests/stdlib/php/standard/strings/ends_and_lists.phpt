--TEST--
Ends of strings, older names, and formats that take a list
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(chop("a b \n"), chop('xaxx', 'x'), strchr('a@b@c', '@'), strchr('a@b', '@', true), strchr('a', 'z'));
show(str_ends_with('abc', 'bc'), str_ends_with('abc', 'ab'), str_ends_with('', ''), str_ends_with('c', 'bc'));
show(str_starts_with('abc', 'ab'), str_starts_with('abc', 'bc'), str_starts_with('a', 'ab'), base64_encode("\xFF\xFEa?"));
show(strncasecmp('HELLO', 'help', 3), strncasecmp('HELLO', 'help', 4) <=> 0, strncasecmp('b', 'A', 9) <=> 0);
show(vprintf("%2\$s %1\$03d\n", [7, 'a']), vfprintf(fopen('php://output', 'w'), "%.1f|%-3s|\n", ['k' => 2.25, 'b']));
--EXPECT--
["a b","xa","@b@c","a",false]
[true,false,true,false]
[true,false,false,"//5hPw=="]
[0,-1,1]
a 007
2.2|b  |
[6,9]
