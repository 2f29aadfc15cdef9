--TEST--
The mb_ereg functions match, replace, split and search by characters
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
function attempt(Closure $work) { try { show($work()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
show(mb_ereg('(?<word>\w+) (?<none>x)?', 'Grüße aus', $groups), $groups, mb_eregi('É', 'é'), mb_ereg_match('b', 'ab'), mb_ereg('a', "\xff"));
show(mb_ereg_replace('(é)(x)?', '[\1\2\3\k<1>]', 'café é'), mb_eregi_replace('É', '\0\0', 'é'), mb_split('\s*,', 'é ,b,c', 2));
show(mb_ereg_replace_callback('\d+', fn($found) => mb_ereg_replace('1', 'one', $found[0]), 'a1 b21'));
show(mb_ereg_search_init('é1 b2 c3', '(\w)(\d)'), mb_ereg_search(), mb_ereg_search_getregs(), mb_ereg_search_pos(), mb_ereg_search_getpos());
show(mb_ereg_search_setpos(-2), mb_ereg_search_regs(), mb_ereg_search(), mb_regex_set_options('ixz'), mb_regex_set_options());
show(mb_ereg('(', 'a'), mb_regex_encoding('sjis-win'), mb_regex_encoding(), mb_ereg_replace('.', 'x', "\x93\xfa\x96\x7b"));
attempt(fn() => mb_regex_set_options('q'));
ini_set('mbstring.regex_retry_limit', '1000');
show(mb_ereg_replace('(a*)*\d', '', str_repeat('a', 30) . 'x1'));
--EXPECT--
[true,{"0":"Grüße ","1":"Grüße","2":false,"none":false,"word":"Grüße"},true,false,false]
["caf[é\\3é] [é\\3é]","éé",["é","b,c"]]
["aone b2one"]
[true,true,["é1","é","1"],[4,2],6]
[true,["c3","c","3"],false,"pr","ixz"]
2: mb_ereg(): mbregex compile err: end pattern with unmatched parenthesis
[false,true,"SJIS","xx"]
ValueError: Option "q" is not supported
2: mb_ereg_replace(): mbregex search failure in php_mbereg_replace_exec(): retry-limit-in-match over
[false]
