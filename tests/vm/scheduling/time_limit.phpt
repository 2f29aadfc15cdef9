--TEST--
A script's time limit counts the processor time of all its coroutines, and no waiting
--FILE--
<?php
ini_set('max_execution_time', '0.2');
go(function () {
    usleep(300000);
    echo "awake\n";
    while (true);
});
sleep(100);
--EXPECTF--
awake

Fatal error: Maximum execution time of 0.2 seconds exceeded in %s
