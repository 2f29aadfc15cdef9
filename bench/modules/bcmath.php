<?php
require __DIR__ . '/timing.php';

time_case('bcmath-money', function (): void {
    for ($total = '0', $n = 0; $n < 500000; ++$n) $total = bcadd($total, bcdiv(bcmul('19.99', (string) $n, 2), '1.21', 2), 2);
});
time_case('bcmath-50-digits', function (): void {
    $number = str_repeat('1234567891', 5);
    for ($n = 0; $n < 300000; ++$n) bcmod(bcmul($number, $number . '7'), $number . '3');
});
time_case('bcmath-number-class', function (): void {
    $price = new BcMath\Number('19.99');
    for ($total = new BcMath\Number(0), $n = 0; $n < 500000; ++$n) $total = ($total + $price * $n)->round(1);
});
time_case('bcmath-long-sums', function (): void {
    $number = str_repeat('1234567891', 5000) . '.' . str_repeat('987654321', 5000);
    for ($total = '0', $n = 0; $n < 3000; ++$n) $total = bcadd($total, $number, 45000);
});
time_case('bcmath-long-products', function (): void {
    for ($n = 0; $n < 5; ++$n) bcdiv(bcpow('7', '40000'), bcsqrt('2', 3000), 3000);
});
