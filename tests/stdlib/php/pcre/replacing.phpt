--TEST--
replacement texts, lists and callbacks that use the same pattern
--FILE--
<?php
echo preg_replace('/(a)/', '\\\\1 \\$1 $1$ ${1}1 ${1 $11 \\01', 'a'), "\n";
echo json_encode([preg_replace(['/a/', '/b/'], ['b'], ['k' => 'abc'], 1, $count), $count, preg_filter('/a/', '', ['a', 'b'])]), "\n";
$expand = function (array $match) use (&$expand) {
    return $match[0] > 1 ? preg_replace_callback('/\d/', $expand, '[' . ($match[0] - 1) . ']') : 'x';
};
echo preg_replace_callback('/\d/', $expand, '3 and 2'), "\n";
echo preg_replace_callback_array(['/a/' => fn() => 'b', '/b+/' => fn($match) => strlen($match[0])], 'abc');
--EXPECT--
\1 $1 a$ a1 ${1  a
[{"k":"bc"},2,[""]]
[[x]] and [x]
2c
