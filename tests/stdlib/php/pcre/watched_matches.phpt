--TEST--
a time limit changes no result
--FILE--
<?php
set_time_limit(100);
$long = str_repeat('word ', 1000) . 'é42';
echo json_encode([preg_match('/(*UTF)x|(.)\d+/', $long, $groups), $groups, preg_match_all('/\w+/', $long),
    preg_match('/^(?:\w+ )*+(?=é)/', $long), preg_match('/(?:a|b|ab)*c/', str_repeat('ab', 14) . str_repeat(' ', 2000) . 'c')]), "\n";
preg_match('/(?:\D+|<\d+>)*[!?]/', 'foobar foobar foobar');
echo preg_last_error_msg();
--EXPECT--
[1,["\u00e942","\u00e9"],1001,1,1]
Backtrack limit exhausted
