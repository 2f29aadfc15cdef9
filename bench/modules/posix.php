<?php
require __DIR__ . '/timing.php';

time_case('posix-ids', function (): void {
    for ($n = 0; $n < 500000; ++$n) posix_geteuid() + posix_getppid();
});
time_case('posix-users', function (): void {
    for ($n = 0; $n < 20000; ++$n) posix_getpwuid(0);
});
