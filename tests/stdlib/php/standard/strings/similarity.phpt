--TEST--
Edit distance, common text and soundex
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(levenshtein('kitten', 'sitting'), levenshtein('', 'abc'), levenshtein('abc', 'xbcd', 2, 5, 1), levenshtein(str_repeat('ab', 32), str_repeat('ba', 40)), levenshtein(str_repeat('abc', 30), str_repeat('acb', 30)));
show(similar_text('World', 'Word', $percent), round($percent, 2), soundex('Robert'), soundex('Tymczak'));
--EXPECT--
[3,3,5,16,60]
[4,88.89,"R163","T522"]
