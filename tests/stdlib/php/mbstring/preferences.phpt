--TEST--
Substitution, detection and the language follow what the script has chosen
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
function attempt(Closure $work) { try { show($work()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
foreach (['none', 'long', 'entity', 0x3042, 0x2a] as $choice) {
    mb_substitute_character($choice);
    show(mb_substitute_character(), mb_convert_encoding("a€\xff", 'ISO-8859-1'), mb_scrub("\xff"), mb_strtoupper("a\xff"));
}
attempt(fn() => mb_substitute_character(0xd800));
show(mb_language('ja'), mb_language(), mb_detect_order(), mb_detect_order('auto'), mb_detect_order());
foreach (['SJIS', 'EUC-JP', 'JIS', 'UTF-8'] as $name) show(mb_detect_encoding(mb_convert_encoding('こんにちは世界', $name)));
show(mb_detect_encoding('Köln', 'ISO-8859-1, UTF-8'), mb_detect_encoding("K\xf6ln", 'UTF-8', true));
attempt(fn() => mb_language('Elvish'));
ini_set('internal_encoding', 'EUC-JP');
show(mb_internal_encoding(), mb_http_output(), mb_http_output('pass'), mb_http_output());
ini_set('mbstring.internal_encoding', 'SJIS');
show(mb_internal_encoding());
--EXPECT--
["none","a","","A"]
["long","aU+20AC?","?","A?"]
["entity","a&#x20AC;?","?","A?"]
[12354,"a??","あ","Aあ"]
[42,"a**","*","A*"]
ValueError: mb_substitute_character(): Argument #1 ($substitute_character) is not a valid codepoint
[true,"Japanese",["ASCII","UTF-8"],true,["ASCII","JIS","UTF-8","EUC-JP","SJIS"]]
["SJIS"]
["EUC-JP"]
["JIS"]
["UTF-8"]
["UTF-8",false]
ValueError: mb_language(): Argument #1 ($language) must be a valid language, "Elvish" given
["EUC-JP","UTF-8",true,"pass"]
8192: ini_set(): Use of mbstring.internal_encoding is deprecated
["SJIS"]
