--TEST--
Replacing by search, by table and by position
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
show(str_replace(['a', 'b'], ['b', 'c'], ['k' => 'aabb', 7], $count), $count, str_ireplace('AB', '-', 'xaBab'), str_ireplace(['A'], '-', 'bab'), str_replace('', 'x', 'ab'));
show(strtr('hi all', 'ai', 'eo'), strtr('hi all, said 1', ['hi' => 'ho', 'h' => '-', 'all' => 'hi', 1 => 'one']));
show(substr_replace('Hello', 'J', 0, 1), substr_replace('Hello', '!', -1, 0), substr_replace(['abc', 'def'], ['X'], [1, 2], 1));
refused(fn() => str_replace('a', ['b'], 'a'));
--EXPECT--
[{"k":"cccc","0":"7"},6,"x--","b-b","ab"]
["ho ell","ho hi, said one"]
["Jello","Hell!o",["aXc","de"]]
TypeError: str_replace(): Argument #2 ($replace) must be of type string when argument #1 ($search) is a string
