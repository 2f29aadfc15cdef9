--TEST--
An exception can be thrown in, and finally runs when a generator is dropped
--FILE--
<?php
function worker() {
    $caught = 0;
    try {
        while (true) { try { yield $caught; } catch (LogicException) { $caught++; } }
    } finally { echo "closed after $caught\n"; }
}
$worker = worker();
for ($i = 0; $i < 500; $i++) $i % 2 ? $worker->throw(new LogicException) : $worker->next();
$worker = worker();
try { $worker->throw(new RuntimeException('other')); } catch (RuntimeException $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
closed after 250
closed after 0
other
