<?php
require __DIR__ . '/timing.php';

time_case('gmp-small-functions', function (): void {
    for ($hash = gmp_init(1), $n = 0; $n < 500000; ++$n) $hash = gmp_mod(gmp_add(gmp_mul($hash, 31), $n), 1000000007);
});
time_case('gmp-256-bit-operators', function (): void {
    $prime = gmp_pow(2, 255) - 19;
    for ($x = gmp_init(9), $n = 0; $n < 400000; ++$n) $x = ($x * $x + 7) % $prime;
});
time_case('gmp-short-text', function (): void {
    for ($n = 0; $n < 500000; ++$n) gmp_strval(gmp_add('123456789012345678901234567890', $n));
});
time_case('gmp-2048-bit-powers', function (): void {
    $modulus = gmp_pow(2, 2048) - 1557;
    for ($n = 0; $n < 50; ++$n) gmp_powm($n + 2, $modulus - 2, $modulus);
});
time_case('gmp-million-digits', fn(): string => gmp_strval(gmp_fact(200000)));
