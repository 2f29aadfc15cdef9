--TEST--
in_array() and array_search() give the same answers once an array has been searched often
--FILE--
<?php
class Words { const ALL = ['if', 'else', 'while', 'for', 'do', 'try', 'catch', 'new', 'use', 'fn', 'if', '', 'a', 'INF']; }
class Text { public function __toString(): string { return 'while'; } }

function answers(array $haystack): string {
    $needles = ['if', 'IF', 'INF', '', 'a', str_repeat('long', 9), '7', '07', '7.0', ' 7', '1e1', '-3', '10', 7, 10, 0, -3, 99,
        7.0, 7.5, INF, true, false, null, [], ['if']];
    $all = '';
    foreach ([true, false] as $strict) {
        foreach ($needles as $needle) {
            $key = array_search($needle, $haystack, $strict);
            $all .= (in_array($needle, $haystack, $strict) === ($key !== false) ? '' : '!') . ($key === false ? '-' : $key) . ' ';
        }
    }
    return $all;
}
function search_often(array $haystack): void {
    for ($i = 0; $i < 600; $i++) in_array('absent', $haystack, true);
}

$with_holes = array_combine(range('a', 'p'), range(1, 16));
unset($with_holes['a'], $with_holes['h']);
$seven = 7;
foreach ([
    Words::ALL,
    [5, 6, 7, 8, 9, 10, 11, 12, 13, -3, 0, 7, PHP_INT_MIN],
    ['b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', '7.0', '7', '10', '-3', 'if'],
    ['b', 'c', 'd', 'e', 'f', 'g', 'h', 'i', '7', 7, 10, 'if', 0],
    [...range('b', 'm'), 7.0, null],
    [...range('b', 'm'), &$seven],
    $with_holes,
] as $haystack) {
    $first = answers($haystack);
    search_often($haystack);
    echo $first, answers($haystack) === $first ? 'same' : 'changed', "\n";
}
var_dump(in_array(new Text, Words::ALL), in_array(new Text, Words::ALL, true));

echo "a write is seen\n";
$list = range(100, 120);
search_often($list);
$list[3] = 5;
var_dump(in_array(5, $list, true), in_array(103, $list, true));
$list[] = &$seven;
search_often($list);
$seven = 8;
var_dump(in_array(8, $list, true), in_array(7, $list, true));

echo "and so is another array in the same place\n";
$wrong = 0;
$before = memory_get_usage();
for ($round = 0; $round < 300; $round++) {
    unset($list);
    $list = range($round, $round + 99);
    $wrong += in_array($round - 1, $list, true) || !in_array($round + 99, $list, true);
    search_often($list);
}
var_dump($wrong, memory_get_usage() - $before < 100_000);
--EXPECT--
0 - 13 11 12 - - - - - - - - - - - - - - - - - - - - - 0 - 13 11 12 - - - - - - - - - - - - - - - 13 0 11 11 - - same
- - - - - - - - - - - - - 2 5 10 9 - - - - - - - - - - - - - - - 2 2 2 2 5 9 5 2 5 10 9 - 2 - - 0 10 10 - - same
12 - - - - - 9 - 8 - - 11 10 - - - - - - - - - - - - - 12 - - - - - 8 8 8 8 10 11 10 8 10 - 11 - 8 - - 0 - - - - same
11 - - - - - 8 - - - - - - 9 10 12 - - - - - - - - - - 11 - - - - - 8 8 8 8 10 - 10 8 10 12 - - 8 - - 0 12 12 - - same
- - - - - - - - - - - - - - - - - - 12 - - - - 13 - - - - - 13 - - 12 12 12 12 - - - 12 - 13 - - 12 - - 0 13 13 13 - same
- - - - - - - - - - - - - 12 - - - - - - - - - - - - - - - - - - 12 12 12 12 - - - 12 - - - - 12 - - 0 - - - - same
- - - - - - - - - - - - - g j - - - - - - - - - - - - - - - - - g g g g j - j g j - - - g - - b - - - - same
bool(true)
bool(false)
a write is seen
bool(true)
bool(false)
bool(true)
bool(false)
and so is another array in the same place
int(0)
bool(true)
