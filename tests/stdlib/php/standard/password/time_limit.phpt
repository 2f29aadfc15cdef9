--TEST--
A cost that cannot fit the time limit is refused before it starts
--FILE--
<?php
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
set_time_limit(30);
refused(fn() => password_hash('a', PASSWORD_BCRYPT, ['cost' => 31]));
refused(fn() => password_verify('a', '$6$rounds=999999999$salt$'));
--EXPECT--
Error: The cost of the password hash is too high for the time limit
Error: The cost of the password hash is too high for the time limit
