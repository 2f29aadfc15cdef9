--TEST--
Case mappings may change the length, and depend on the place in a word
--FILE--
<?php
foreach (['straße ﬁne', 'ΟΔΟΣ ΣΑΣ', "it's İstanbul", 'ǆungla ᾳ'] as $text) {
    foreach (range(MB_CASE_UPPER, MB_CASE_FOLD_SIMPLE) as $mode) echo mb_convert_case($text, $mode), '|';
    echo mb_ucfirst($text), "\n";
}
--EXPECT--
STRASSE FINE|straße ﬁne|Straße Fine|strasse fine|STRAßE ﬁNE|straße ﬁne|Straße ﬁne|straße ﬁne|Straße ﬁne
ΟΔΟΣ ΣΑΣ|οδος σας|Οδος Σας|οδοσ σασ|ΟΔΟΣ ΣΑΣ|οδοσ σασ|Οδοσ Σασ|οδοσ σασ|ΟΔΟΣ ΣΑΣ
IT'S İSTANBUL|it's i̇stanbul|It's İstanbul|it's i̇stanbul|IT'S İSTANBUL|it's istanbul|It's İstanbul|it's İstanbul|It's İstanbul
ǄUNGLA ΑΙ|ǆungla ᾳ|ǅungla ᾼ|ǆungla αι|ǄUNGLA ᾼ|ǆungla ᾳ|ǅungla ᾼ|ǆungla ᾳ|ǅungla ᾳ
