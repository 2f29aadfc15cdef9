--TEST--
Which of the 256 bytes each ctype function accepts
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function runs(callable $accepts) {
    $marks = implode(array_map(fn($byte) => $accepts(chr($byte)) ? '1' : '0', range(0, 255)));
    preg_match_all('/1+/', $marks, $runs, PREG_OFFSET_CAPTURE);
    echo implode(' ', array_map(fn($run) => $run[1] . '-' . ($run[1] + strlen($run[0]) - 1), $runs[0])), "\n";
}
runs(fn($byte) => ctype_alnum($byte));
runs(fn($byte) => ctype_alpha($byte));
runs(fn($byte) => ctype_cntrl($byte));
runs(fn($byte) => ctype_digit($byte));
runs(fn($byte) => ctype_graph($byte));
runs(fn($byte) => ctype_lower($byte));
runs(fn($byte) => ctype_print($byte));
runs(fn($byte) => ctype_punct($byte));
runs(fn($byte) => ctype_space($byte));
runs(fn($byte) => ctype_upper($byte));
runs(fn($byte) => ctype_xdigit($byte));
show(ctype_digit(''), ctype_digit('123'), ctype_digit('12a'), ctype_digit(49));
--EXPECTF--
48-57 65-90 97-122
65-90 97-122
0-31 127-127
48-57
33-126
97-122
32-126
33-47 58-64 91-96 123-126
9-13 32-32
65-90
48-57 65-70 97-102

Deprecated: ctype_digit(): Argument of type int will be interpreted as string in the future in %s on line %d
[false,true,false,true]
