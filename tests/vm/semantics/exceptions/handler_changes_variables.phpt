--TEST--
An error handler may change what a hot loop is using, or throw
--FILE--
<?php
set_error_handler(function ($level, $message) { $GLOBALS['step'] = 0.5; if ($GLOBALS['i'] > 1500) throw new ErrorException($message); });
[$step, $sum, $list] = [1, 0, range(0, 1499)];
try { for ($i = 0; $i < 2000; $i++) { $sum += $list[$i]; $sum += $step; } } catch (ErrorException $e) { echo $e->getMessage(), "\n"; }
var_dump($sum);
--EXPECT--
Undefined array key 1501
float(1125750.5)
