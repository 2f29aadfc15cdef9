--TEST--
An argument that fits only one way fails at run time if the function is declared later
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
const LIST_ = [1];
attempt(fn() => by_reference(LIST_[0]));
attempt(fn() => by_value($list[]));
by_reference($alias = &$target);
echo $target;
function by_reference(&$x) { $x = 'written'; }
function by_value($x) {}
--EXPECT--
Error: Cannot use temporary expression in write context
Error: Cannot use [] for reading
written
