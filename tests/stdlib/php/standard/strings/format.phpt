--TEST--
The conversions and options of printf
--FILE--
<?php
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
printf("[%5d] [%-5d] [%05d] [%+d] [%u] [%c] [%b] [%o] [%X]\n", 42, 42, -42, 42, -1, 65, 5, 8, 255);
printf("[%'*8s] [%-8s] [%.2s] [%2\$s] [%%] [%*d] [%.*f]\n", 'ab', 'cd', 'xyz', 4, 7, 1, 2.25);
printf("[%.2f] [%.0f] [%08.3f] [%.20f] [%f] [%e] [%.1E] [%g] [%G]\n", 1.005, 2.5, -3.14159, 0.1, 1e15, 1234.5, 0.00012, 1e-5, 1e20);
echo vsprintf("%s and %s\n", ['x' => 'a', 'y' => 'b']);
refused(fn() => sprintf('%d %d', 1));
refused(fn() => vsprintf('%3$d', [1]));
refused(fn() => sprintf('%y', 1));
--EXPECT--
[   42] [42   ] [-0042] [+42] [18446744073709551615] [A] [101] [10] [FF]
[******ab] [cd      ] [xy] [cd] [%] [   7] [2.2]
[1.00] [2] [-003.142] [0.10000000000000000555] [1000000000000000.000000] [1.234500e+3] [1.2E-4] [1.0e-5] [1.0E+20]
a and b
ArgumentCountError: 3 arguments are required, 2 given
ValueError: The arguments array must contain 3 items, 1 given
ValueError: Unknown format specifier "y"
