--TEST--
Searches count offsets from either end, and refuse those outside the text
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
show(strpos('abcabc', 'bc', 2), strpos('abcabc', 'a', -3), strpos('abc', '', 3), strpos('abc', 'x'));
show(strrpos('abcabc', 'bc', -2), strrpos('abcabc', 'bc', -3), strrpos('abc', ''), strripos('aBcAbC', 'bc'));
show(stristr('User@Host', '@h', true), strrchr('a/b/c', '/x'), strpbrk('key=value', ':='));
show(substr_count('aaaa', 'aa'), substr_count('a,b,c', ',', 2, -1), strspn('42 apples', '1234567890'), strcspn('abcd', 'dc', 1));
refused(fn() => strpos('abc', 'a', 4));
refused(fn() => strrpos('abc', 'a', PHP_INT_MIN));
refused(fn() => substr_count('abc', ''));
--EXPECT--
[4,3,3,false]
[4,1,3,4]
["User","/c","=value"]
[2,1,2,1]
ValueError: strpos(): Argument #3 ($offset) must be contained in argument #1 ($haystack)
ValueError: strrpos(): Argument #3 ($offset) must be contained in argument #1 ($haystack)
ValueError: substr_count(): Argument #2 ($needle) must not be empty
