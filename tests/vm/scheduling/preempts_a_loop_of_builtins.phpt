--TEST--
A loop that spends its time in built-ins still reaches safe points, and so is preempted
--FILE--
<?php
Co::set(['max_exec_msec' => 1]);
$done = false;
$text = str_repeat('ab ', 20000);
go(function () use (&$done, $text) {
    while (!$done) preg_match_all('/a(b)/', $text);
    echo "stopped\n";
});
$done = true;
--EXPECT--
stopped
