<?php
// The input is a format, a line break, and text to scan with it.
return function (string $input): void {
    [$format, $text] = explode("\n", $input, 2) + [1 => ''];
    $values = [3, -1, PHP_INT_MIN, PHP_INT_MAX, 0.1, -1e308, 5e-324, NAN, -INF, $text, null, 53];
    $first = strlen($text) % count($values);
    try {
        $values = [...array_slice($values, $first), ...$values];
        check(vprintf($format, $values) === strlen(sprintf($format, ...$values)), 'printf and sprintf agree');
    } catch (ValueError | ArgumentCountError) {
    }
    try {
        sscanf($text, $format);
        sscanf($text, $format, $one, $two);
    } catch (ValueError) {
    }
};
