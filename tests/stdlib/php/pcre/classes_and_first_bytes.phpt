--TEST--
Classes in UTF-8, and searches that start at a later byte, agree with PCRE2's own
--FILE--
<?php
$subjects = ['', 'a', 'ab, b,,K 1.5', "x\u{212a}я Я,日本\u{a0}😀\u{e0041}\nb", "é\xffb",
    str_repeat('x', 63) . 'ab ab' . str_repeat(' ', 200) . 'b,', str_repeat('word, ', 60) . 'é b'];
$results = fn($regex, $subject) => [
    preg_match($regex, $subject, $first, PREG_OFFSET_CAPTURE, 2), $first, preg_last_error(),
    preg_match_all($regex, $subject, $all), $all, preg_split($regex, $subject, -1, PREG_SPLIT_DELIM_CAPTURE),
    preg_replace_callback($regex, fn($match) => preg_replace('/\w/', '$0$0', $match[0]), $subject),
];
$checked = 0;
foreach (['\s+', '(\w+)', '\p{L}+', '\PL', '[^a-z]+', ',', ',+', ' ', 'k', '.', '\.', '(b)', 'ab?', '(?<=a)b', '\bb', '\d\.\d',
          '(?=b)', 'b|,\K', '[bя]\W*', '\Gx', '(?<!^)[A-Z]'] as $source) {
    foreach (['', 'u', 'iu', 'x'] as $modifiers) {
        foreach ($subjects as $subject) {
            if ($results("/$source/$modifiers", $subject) !== $results("/(*NO_START_OPT)(?:$source)/$modifiers", $subject)) {
                echo "/$source/$modifiers differs on $subject\n";
            }
            $checked++;
        }
    }
}
echo $checked, "\n";

// More counts of groups than the pattern keeps keys for.
$regex = '/' . implode('|', array_map(fn($letter) => "(?<$letter>$letter)", range('a', 'z'))) . '/';
preg_match_all($regex, 'aqbrazq', $sets, PREG_SET_ORDER);
foreach ($sets as $set) echo count($set), array_search($set[0], array_slice($set, 1)), ' ';
echo "\n", preg_replace('/(a)(b)/', str_repeat('$2\\\\-${1}\$', 4) . '$', 'abcab'), "\n";
--EXPECT--
588
3a 35q 5b 37r 3a 53z 35q 
b\-a$b\-a$b\-a$b\-a$$cb\-a$b\-a$b\-a$b\-a$$
