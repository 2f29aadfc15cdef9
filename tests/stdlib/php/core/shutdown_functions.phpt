--TEST--
Shutdown functions run in order, may add others, and stop at exit
--FILE--
<?php
register_shutdown_function(function ($word) {
    echo $word, "\n";
    register_shutdown_function(function () { echo "added\n"; exit; });
    register_shutdown_function(fn() => print "never\n");
}, 'first');
register_shutdown_function(fn() => print "second\n");
$exit = exit(...);
$exit("leaving\n");
--EXPECT--
leaving
first
second
added
