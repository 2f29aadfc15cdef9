--TEST--
A shutdown function sees the fatal error of a timer's callback
--FILE--
<?php
ini_set('display_errors', '0');
@trigger_error('earlier');
register_shutdown_function(function () {
    ['type' => $type, 'message' => $message] = error_get_last();
    echo $type, ' ', substr($message, 0, 25), "\n";
});
Swoole\Timer::after(1, fn() => throw new Exception('stuck'));
--EXPECT--
1 Uncaught Exception: stuck
