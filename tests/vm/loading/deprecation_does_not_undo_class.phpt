--TEST--
A class is declared although a handler throws at its deprecation
--FILE--
<?php
set_error_handler(fn($level, $message) => throw new Exception('deprecated'));
try { class Old implements Countable { function count() { return 3; } } } catch (Exception $e) { echo $e->getMessage(), "\n"; }
echo count(new Old), "\n";
--EXPECT--
deprecated
3
