--TEST--
The sleep functions check their arguments, overlap, and report a cancellation as they would a signal
--FILE--
<?php
foreach ([fn() => sleep(-1), fn() => usleep(-1), fn() => time_nanosleep(0, 1_000_000_000)] as $bad) {
    try { $bad(); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
}
var_dump(time_sleep_until(1), sleep(0), time_nanosleep(0, 1000));
$until = microtime(true) + 0.05;
@time_sleep_until($until);  // On a busy machine that time may have passed.
var_dump(microtime(true) >= $until);
Co::cancel(go(fn() => var_dump(sleep(100) > 90)));
Co::cancel(go(fn() => print implode(' ', array_keys(time_nanosleep(100, 0)))));
--EXPECTF--
sleep(): Argument #1 ($seconds) must be greater than or equal to 0
usleep(): Argument #1 ($microseconds) must be greater than or equal to 0
Nanoseconds was not in the range 0 to 999 999 999 or seconds was negative

Warning: time_sleep_until(): Argument #1 ($timestamp) must be greater than or equal to the current time in %s on line %d
bool(false)
int(0)
bool(true)
bool(true)
bool(true)
seconds nanoseconds
