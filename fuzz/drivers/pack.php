<?php
// The input is a format, a line break, and bytes to unpack with it.
return function (string $input): void {
    [$format, $bytes] = explode("\n", $input, 2) + [1 => ''];
    try {
        unpack($format, $bytes);
        unpack($format, $bytes, strlen($bytes) >> 1);
    } catch (ValueError) {
    }
    try {
        pack($format, $bytes, -1, 1e308, 'f0a', PHP_INT_MIN, NAN, '', $bytes, null, 7);
    } catch (ValueError) {
    }
};
