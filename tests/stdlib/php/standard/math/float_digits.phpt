--TEST--
Floats are written with correctly rounded digits, halfway cases and carries included
--FILE--
<?php
foreach ([0.1 + 0.2, 1 / 3, 2 / 3, 0.123456789012345, 0.123456789012355, 9.99999999999999, 1.2999999999999998, 1e-320, 1.5e300] as $number) echo $number, ' ';
printf("\n%.3g %.3g %.2g %.2g", 1.005, 1.015, 9.96, 0.125);
--EXPECT--
0.3 0.33333333333333 0.66666666666667 0.12345678901234 0.12345678901236 10 1.3 9.9998886718268E-321 1.5E+300 
1 1.01 10 0.12
