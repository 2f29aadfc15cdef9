<?php
require __DIR__ . '/timing.php';

$line = 'Größere Änderungen à la carte, привет 日本語 👍🏽';
$page = str_repeat("$line\n", 10_000);
$decomposed = Normalizer::normalize($page, Normalizer::NFD);

time_case('normalize-small', function () use ($line): void {
    for ($i = 0; $i < 300_000; ++$i) normalizer_is_normalized($line) && normalizer_normalize($line, Normalizer::NFKD);
});
time_case('normalize-large', function () use ($page, $decomposed): void {
    for ($i = 0; $i < 20; ++$i) normalizer_normalize($decomposed) === normalizer_normalize($page, Normalizer::NFD);
});
time_case('graphemes-small', function () use ($line): void {
    for ($i = 0; $i < 20_000; ++$i) grapheme_strlen(grapheme_substr($line, grapheme_strpos($line, 'à'), 20));
});
time_case('graphemes-large', function () use ($page): void {
    for ($i = 0; $i < 10; ++$i) grapheme_strlen($page);
});
