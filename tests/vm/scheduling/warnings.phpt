--TEST--
A built-in that turns warnings into exceptions does so only in its own coroutine
--FILE--
<?php
go(fn() => (new SplFileInfo(__FILE__))->getSize());
echo $undefined;
--EXPECTF--
Warning: Undefined variable $undefined in %s on line 3
