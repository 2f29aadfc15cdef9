--TEST--
The grapheme functions keep a letter with its marks, and a flag whole
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
function attempt(Closure $work) { try { show($work()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
$text = "Ae\u{301}\r\n🇩🇪É👍🏽e";
show(grapheme_strlen($text), grapheme_strlen("\xff"), grapheme_str_split($text, 2), grapheme_substr($text, 1, -2), grapheme_substr('abc', -2));
show(grapheme_strpos($text, 'é'), grapheme_strpos($text, 'e'), grapheme_stripos($text, 'é', 2), grapheme_strrpos($text, 'É', -2), grapheme_strripos($text, 'é'));
show(grapheme_strstr($text, '🇩🇪'), grapheme_stristr($text, 'É', true), grapheme_levenshtein($text, 'Aé🇩🇪'));
show(grapheme_extract($text, 2, GRAPHEME_EXTR_COUNT, 1, $next), $next, grapheme_extract($text, 3, GRAPHEME_EXTR_MAXBYTES), grapheme_extract($text, 3, GRAPHEME_EXTR_MAXCHARS));
attempt(fn() => grapheme_strpos($text, 'a', 8));
--EXPECT--
[7,null,["Aé","\r\n🇩🇪","É👍🏽","e"],"é\r\n🇩🇪É","bc"]
[1,6,4,4,4]
["🇩🇪É👍🏽e","A",4]
["é\r\n",6,"A","Aé"]
ValueError: grapheme_strpos(): Argument #3 ($offset) must be contained in argument #1 ($haystack)
