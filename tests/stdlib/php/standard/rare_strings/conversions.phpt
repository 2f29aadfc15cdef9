--TEST--
metaphone, uuencoding, Latin-1 and the conventions of the locale
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
show(array_map('metaphone', ['Thumb', 'Knight', 'Wright', 'Xavier', 'science', 'laugh', 'edge', 'nation', 'Philip', 'school', '']), metaphone('Thompson', 2));
show($coded = convert_uuencode(str_repeat('ab', 25)), convert_uudecode($coded), convert_uudecode('M'));
show(utf8_encode("a\xe9"), utf8_decode("aé€\xc3"), strcoll('a', 'B') > 0, strcoll('a', 'a'), localeconv());
--EXPECT--
[["0M","NFT","RFT","SFR","SNS","LF","EJ","NXN","FLP","SXL",""],"0M"]
2: convert_uudecode(): Argument #1 ($data) is not a valid uuencoded string
["M86)A8F%B86)A8F%B86)A8F%B86)A8F%B86)A8F%B86)A8F%B86)A8F%B86)A\n%8F%B86(`\n`\n","ababababababababababababababababababababababababab",false]
8192: Function utf8_encode() is deprecated since 8.2, visit the php.net documentation for various alternatives
8192: Function utf8_decode() is deprecated since 8.2, visit the php.net documentation for various alternatives
["aé","x61e93f3f",true,0,{"decimal_point":".","thousands_sep":"","int_curr_symbol":"","currency_symbol":"","mon_decimal_point":"","mon_thousands_sep":"","positive_sign":"","negative_sign":"","int_frac_digits":127,"frac_digits":127,"p_cs_precedes":127,"p_sep_by_space":127,"n_cs_precedes":127,"n_sep_by_space":127,"p_sign_posn":127,"n_sign_posn":127,"grouping":[],"mon_grouping":[]}]
