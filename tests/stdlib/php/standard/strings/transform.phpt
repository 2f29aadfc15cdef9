--TEST--
Trimming, padding, case and counters
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
show(trim(" \t a b\n\0"), rtrim('1.500', '0'), ltrim('abcxyz', 'a..c'), str_pad('7', 6, 'ab', STR_PAD_BOTH), str_repeat('ab', 3));
show(strtoupper('héllo, a text longer than one block'), strtolower('@AZ[`az{'), ucwords('one two-three', ' -'), ucfirst('a'), lcfirst('AB'));
show(strrev('more than eight bytes'), str_rot13('Hello, World, and more Z'), count_chars('abca', 1), count_chars('abca', 3));
show(str_increment('Az'), str_increment('zz'), str_increment('99'), str_decrement('Aa'), str_decrement('100'));
refused(fn() => str_decrement('a'));
echo trim('abc', 'c..a'), ord('ab'), chr(321), "\n";
--EXPECTF--
["a b","1.5","xyz","ab7aba","ababab"]
["HéLLO, A TEXT LONGER THAN ONE BLOCK","@az[`az{","One Two-Three","A","aB"]
["setyb thgie naht erom","Uryyb, Jbeyq, naq zber M",{"97":2,"98":1,"99":1},"abc"]
["Ba","aaa","100","z","99"]
ValueError: str_decrement(): Argument #1 ($string) "a" is out of decrement range

Warning: trim(): Invalid '..'-range, '..'-range needs to be incrementing in %s on line %d
b
Deprecated: ord(): Providing a string that is not one byte long is deprecated. Use ord($str[0]) instead in %s on line %d
97
Deprecated: chr(): Providing a value not in-between 0 and 255 is deprecated, this is because a byte value must be in the [0, 255] interval. The value used will be constrained using % 256 in %s on line %d
A
