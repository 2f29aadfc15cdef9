<?php
require __DIR__ . '/timing.php';

time_case('pcntl-signals', function (): void {
    pcntl_signal(SIGUSR1, fn(): null => null);
    for ($n = 0; $n < 50000; ++$n) {
        posix_kill(getmypid(), SIGUSR1);
        pcntl_signal_dispatch();
    }
});
time_case('pcntl-forks', function (): void {
    for ($n = 0; $n < 200; ++$n) {
        if (pcntl_fork() === 0) posix_kill(getmypid(), SIGKILL);
        pcntl_wait($status);
    }
});
