--TEST--
The locales are C and C.UTF-8
--FILE--
<?php
function show(...$values) {
    array_walk_recursive($values, function (&$v) { if (is_string($v) && !preg_match('//u', $v) || is_string($v) && str_contains($v, "\0")) $v = 'x' . bin2hex($v); });
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}
set_error_handler(function ($level, $message) { echo "$level: $message\n"; });
show(setlocale(LC_NUMERIC, 0), setlocale(LC_ALL, 'xx_XX'), setlocale(LC_ALL, ['xx_XX', 'yy'], 'C'), setlocale(LC_TIME, 'C.UTF-8'));
show($saved = setlocale(LC_ALL, 0), setlocale(LC_ALL, 'POSIX'), setlocale(LC_ALL, $saved) === $saved, setlocale(LC_TIME, 0));
--EXPECT--
["C",false,"C","C.UTF-8"]
["LC_CTYPE=C;LC_NUMERIC=C;LC_TIME=C.UTF-8;LC_COLLATE=C;LC_MONETARY=C;LC_MESSAGES=C;LC_PAPER=C;LC_NAME=C;LC_ADDRESS=C;LC_TELEPHONE=C;LC_MEASUREMENT=C;LC_IDENTIFICATION=C","C",true,"C.UTF-8"]
