--TEST--
An option that would have no effect gets a warning
--FILE--
<?php
Co::set(['stack_size' => 8192, 'exit_condition' => fn() => true, 'max_coroutine' => 5]);
echo json_encode(Co::getOptions()), "\n";
--EXPECTF--

Warning: Swoole\Coroutine::set(): The option "exit_condition" is not supported in %s on line 2
{"stack_size":8192,"max_coroutine":5}
