--TEST--
The HTML functions read single-byte and East Asian encodings
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
show(html_entity_decode('&#1103;&nbsp;&eacute;', ENT_QUOTES, 'KOI8-R'), htmlentities("\x88\xff", ENT_HTML5, 'cp1251'), htmlentities("\x8e\xc6", ENT_HTML5, 'MacRoman'));
show(htmlspecialchars("\x93\xfa<\x93<", ENT_SUBSTITUTE, 'SJIS'), htmlspecialchars("\x8f\xb0\xa1\x8f\xff", ENT_SUBSTITUTE, 'EUC-JP'), htmlentities("\xa4\x40&", ENT_QUOTES, 'BIG5'));
show(array_slice(array_values(get_html_translation_table(HTML_ENTITIES, ENT_HTML5, 'cp866')), 0, 6));
--EXPECT--
["њ&eacute;","&euro;&yacy;","x266561637574653bc6"]
8: htmlentities(): Only basic entities substitution is supported for multi-byte encodings other than UTF-8; functionality is equivalent to htmlspecialchars
["x93fa266c743b262378464646443b266c743b","x8fb0a1262378464646443b","xa44026616d703b"]
[["&Tab;","&NewLine;","&excl;","&num;","&dollar;","&percnt;"]]
