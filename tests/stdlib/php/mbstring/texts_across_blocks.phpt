--TEST--
Characters are counted, cut and converted alike wherever they stand in a block
--FILE--
<?php
$characters = ['a', 'é', 'Σ', 'ß', '日', "\u{800}", "\u{d7ff}", '😀', "\u{10ffff}", ' ', 'Я', "'"];
$malformed = ["\x80", "\xc3", "\xc0\x80", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xf0\x9f\x98"];
mt_srand(1);
$wrong = 0;
$converted = '';
for ($count = 0, $list = []; $count < 70; $count++, $list[] = $characters[mt_rand(0, 11)]) {
    $text = implode($list);
    $wrong += mb_strlen($text) !== $count || !mb_check_encoding($text) || mb_strpos("$text!", '!') !== $count;
    for ($start = 0; $start <= $count; $start++) {
        $wrong += mb_substr($text, $start, 9) !== implode(array_slice($list, $start, 9));
    }
    foreach ($malformed as $bytes) {
        $wrong += mb_check_encoding(str_repeat('a', $count) . $bytes) || mb_check_encoding("$text{$bytes}a$text");
    }
    foreach (range(MB_CASE_UPPER, MB_CASE_FOLD_SIMPLE) as $mode) $converted .= mb_convert_case($text, $mode);
}
echo $wrong, ' ', md5($converted), "\n";
echo mb_convert_case("l'été d'o.k. ǆ ΟΔΟΣ straße, the_end", MB_CASE_TITLE), mb_str_pad('é', 6, 'я日', STR_PAD_BOTH), "\n";

$long = str_repeat('é', 2000);
echo mb_strlen($long), ' ', mb_strlen($long), ' ';
$long .= "\x80";
echo mb_strlen($long), "\n";
--EXPECT--
0 1f5078067c92a57eb9b5a388d06f77f7
L'été D'o.k. ǅ Οδος Straße, The_Endя日éя日я
2000 2000 2001
