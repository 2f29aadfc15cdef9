--TEST--
Patterns that are matched without PCRE2 agree with equal ones that are not
--FILE--
<?php
$subjects = ['', 'a', ' a-b:C  ', "x\0\xff]9", 'Ab', "\u{212a}", 'é'];
$results = fn($regex, $subject) => [
    preg_match($regex, $subject, $first, PREG_OFFSET_CAPTURE, 1), $first, preg_last_error(),
    preg_match_all($regex, $subject, $all), $all, preg_split($regex, $subject), preg_replace($regex, '<$0>', $subject),
];
$checked = 0;
foreach (['\s+' => '', '\W' => '', '[-: ]' => '', '[^a]+' => 'i', '[a-c]+' => 'U', '[]9]' => '', '[\]\d]+' => '',
          'a' => 'Ai', 'k' => 'Aiu', '[ax]b?' => 'A', 'É' => 'Aiu'] as $source => $modifiers) {
    foreach ($subjects as $subject) {
        if ($results("/$source/$modifiers", $subject) !== $results("/(*NO_START_OPT)(?:$source)/$modifiers", $subject)) {
            echo "$source differs on $subject\n";
        }
        $checked++;
    }
}
echo $checked, "\n";
foreach (['ab', 'a', 'ab', 'c'] as $subject) {
    preg_match('/(?J)(?<x>a)(?<y>b)?|(?<x>c)/', $subject, $groups);
    $groups[] = 'next';
    echo json_encode($groups), "\n";
}
--EXPECT--
77
{"0":"ab","x":"a","1":"a","y":"b","2":"b","3":"next"}
{"0":"a","x":"a","1":"a","2":"next"}
{"0":"ab","x":"a","1":"a","y":"b","2":"b","3":"next"}
{"0":"c","x":"c","1":"","y":"","2":"","3":"c","4":"next"}
