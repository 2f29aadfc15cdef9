--TEST--
Cutting and joining
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
show(explode(',', 'a,b,,c'), explode(',', 'a,b,c', 2), explode(',', 'a,b,c', -1), explode(',', '', -1), explode('--', 'a---b'));
show(implode(', ', [1, 2.5, true, null, 'x']), implode(['a', 'b']), implode('-', ['k' => 'only']));
show(substr('abcdef', -3, -1), substr('abc', 5), substr('abc', PHP_INT_MIN, PHP_INT_MAX), str_split('abcde', 2), str_split(''));
show(chunk_split('abcde', 2, '|'), strtok('  a b,c', ' '), strtok(','), strtok(','), strtok(','));
show(str_word_count("it's a well-known fact", 2), wordwrap('A very long woooooord.', 8, "\n", true), wordwrap('aa bb cc', 5));
refused(fn() => explode('', 'a'));
refused(fn() => implode('a'));
--EXPECT--
[["a","b","","c"],["a","b,c"],["a","b"],[],["a","-b"]]
["1, 2.5, 1, , x","ab","only"]
["de","","abc",["ab","cd","e"],[]]
["ab|cd|e|","a","b","c",false]
[{"0":"it's","5":"a","7":"well-known","18":"fact"},"A very\nlong\nwoooooor\nd.","aa bb\ncc"]
ValueError: explode(): Argument #1 ($separator) must not be empty
TypeError: implode(): If argument #1 ($separator) is of type string, argument #2 ($array) must be of type array, null given
