--TEST--
sprintf() with only %s, %d and %% gives what the function does, and has no frame
--FILE--
<?php
class Traced {
    public function __toString(): string { return debug_backtrace()[1]['function']; }
}
function format(int $number, ?string $text): void {
    echo sprintf('%s|%d|%%|%d%s', new Traced(), '12abc', 3.7, $text), "\n";
    echo sprintf(''), sprintf('%%!'), sprintf('%d', $number), sprintf('%s', $number / 4), sprintf('%d%d', true, null), "\n";
    echo sprintf('%d then %d, %s', $number, ++$number, strrev("$number!")), "\n";
    $text = sprintf('%s%s', $text, $text);
    var_dump($text, sprintf('%s', $number), sprintf('%d', [0]));
    echo sprintf('%s%d', $missing, $missing), "\n";
}
format(-10, 'ab');
format(PHP_INT_MAX - 1, null);
--EXPECTF--
format|12|%|3ab
%!-10-2.510
-9 then -9, !9-
string(4) "abab"
string(2) "-9"
string(1) "1"

Warning: Undefined variable $missing in %s on line 11

Warning: Undefined variable $missing in %s on line 11
0
format|12|%|3
%!92233720368547758062.3058430092137E+1810
9223372036854775807 then 9223372036854775807, !7085774586302733229
string(0) ""
string(19) "9223372036854775807"
string(1) "1"

Warning: Undefined variable $missing in %s on line 11

Warning: Undefined variable $missing in %s on line 11
0
