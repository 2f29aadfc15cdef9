--TEST--
A script can end in the shell, which ends with its input
--FILE--
<?php
putenv('MINPHP_HISTFILE=');
register_shutdown_function(fn() => print "shut down\n");
Minphp\shell();
echo "not reached\n";
--EXPECT--
php> 
shut down
