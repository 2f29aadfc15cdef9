--TEST--
unjoined failures are chained in order, each with its own causes, and each once
--FILE--
<?php
function fail(Exception $error): Generator { yield; throw $error; }
$twice = new Exception('b', 0, new Exception('cause of b'));
$scheduler = new Scheduler();
foreach ([new Exception('a'), $twice, new Exception('c'), $twice, new Exception('d')] as $error) {
    $tasks[] = $scheduler->spawn(fail($error));
}
try {
    $scheduler->run();
} catch (Exception $error) {
    for (; $error !== null; $error = $error->getPrevious()) echo $error->getMessage(), "\n";
}
--EXPECT--
a
b
cause of b
c
d
