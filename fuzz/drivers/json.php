<?php
return function (string $input): void {
    $value = json_decode($input, true);
    $is_valid = json_last_error() === JSON_ERROR_NONE;
    check(json_validate($input) === $is_valid, 'json_validate and json_decode agree');
    $flags = crc32($input) & ~JSON_THROW_ON_ERROR;
    json_encode([$input, json_decode($input, false, 8, $flags)], $flags);
    // Only a number too large for a float cannot be written again.
    $text = json_encode($value, JSON_PRESERVE_ZERO_FRACTION | ($flags & (JSON_PRETTY_PRINT | JSON_UNESCAPED_UNICODE)));
    if ($is_valid && json_last_error() !== JSON_ERROR_INF_OR_NAN) {
        check(json_decode($text, true) === $value, 'a value survives encoding and decoding');
    }
};
