--TEST--
A calculation that cannot fit in a limit is refused before GMP starts on it
--FILE--
<?php
ini_set('memory_limit', '64M');
set_time_limit(20);
$huge = gmp_pow(3, 400000) + 2;
foreach ([fn () => gmp_nextprime($huge), fn () => gmp_powm(2, $huge, $huge), fn () => bcpowmod('2', "$huge", "$huge")] as $slow) {
    try { $slow(); } catch (Error $error) { echo $error->getMessage(), "\n"; }
}
echo gmp_pow(-1, PHP_INT_MAX), gmp_init(0) << PHP_INT_MAX, bcpow('1', (string) PHP_INT_MAX), "\n";
gmp_fact('99999999999999999999999');
--EXPECTF--
The calculation would take too long for the time limit
The calculation would take too long for the time limit
The calculation would take too long for the time limit
-101

Fatal error: Allowed memory size of 67108864 bytes exhausted %s
