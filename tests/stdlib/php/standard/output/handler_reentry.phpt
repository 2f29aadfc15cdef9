--TEST--
A handler cannot change the stack of buffers
--FILE--
<?php
ob_start(function () { ob_end_clean(); return 'never'; });
echo 'lost';
ob_end_flush();
--EXPECTF--
Fatal error: ob_end_clean(): Cannot use output buffering in output buffering display handlers in %s on line 2
