--TEST--
A generator cannot be made with new, re-entered or run twice
--FILE--
<?php
function reenter() { global $generator; yield $generator->next(); }
$generator = reenter();
foreach ([fn() => new Generator, fn() => $generator->current(), fn() => [...$generator]] as $attempt) {
    try { $attempt(); } catch (Throwable $e) { echo $e->getMessage(), "\n"; }
}
--EXPECT--
The "Generator" class is reserved for internal use and cannot be manually instantiated
Cannot resume an already running generator
Cannot traverse an already closed generator
