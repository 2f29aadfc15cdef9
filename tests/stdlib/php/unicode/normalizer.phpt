--TEST--
Normalizer gives each of the forms
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
function attempt(Closure $work) { try { show($work()); } catch (Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
foreach (["e\u{301}", "q\u{307}\u{323}", "\u{212b}ﬁ²", "\u{1112}\u{1161}\u{11ab}", 'plain', "\xff"] as $text) {
    foreach ([Normalizer::NFC, Normalizer::NFD, Normalizer::NFKC, Normalizer::NFKD, Normalizer::NFKC_CF] as $form) {
        show(bin2hex(Normalizer::normalize($text, $form)), Normalizer::isNormalized($text, $form));
    }
}
show(normalizer_normalize("e\u{301}"), normalizer_is_normalized('é'), bin2hex(normalizer_get_raw_decomposition('ệ')), Normalizer::getRawDecomposition('a'));
show(strlen(normalizer_normalize('a' . str_repeat("\u{307}\u{323}", 5000))));
attempt(fn() => normalizer_normalize('a', 1));
--EXPECT--
["c3a9",false]
["65cc81",true]
["c3a9",false]
["65cc81",true]
["c3a9",false]
["71cca3cc87",false]
["71cca3cc87",false]
["71cca3cc87",false]
["71cca3cc87",false]
["71cca3cc87",false]
["c385efac81c2b2",false]
["41cc8aefac81c2b2",false]
["c385666932",false]
["41cc8a666932",false]
["c3a5666932",false]
["ed959c",false]
["e18492e185a1e186ab",true]
["ed959c",false]
["e18492e185a1e186ab",true]
["ed959c",false]
["706c61696e",true]
["706c61696e",true]
["706c61696e",true]
["706c61696e",true]
["706c61696e",true]
["",false]
["",false]
["",false]
["",false]
["",false]
["é",true,"e1bab9cc82",null]
[20001]
ValueError: normalizer_normalize(): Argument #2 ($form) must be a a valid normalization form
