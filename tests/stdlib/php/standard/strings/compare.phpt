--TEST--
Comparisons by bytes, without case and in natural order
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(strcmp('a', 'b') < 0, strcmp('ab', 'a'), strncmp('abc', 'abd', 2), strcasecmp(str_repeat('Ab', 20) . 'a', str_repeat('aB', 20) . 'D'));
show(strnatcmp('img12', 'img10'), strnatcmp('img2', 'img10'), strnatcmp('0001', '01'), strnatcmp('1.010', '1.02'), strnatcasecmp('A 1', 'a1'));
show(substr_compare('abcde', 'CD', 2, 2, true), substr_compare('abcde', 'de', -2));
--EXPECT--
[true,1,0,-3]
[1,-1,0,-1,0]
[0,0]
