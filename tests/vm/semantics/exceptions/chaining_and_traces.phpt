--TEST--
An exception in finally takes the pending one as its previous
--FILE--
<?php
function inner($n) { try { throw new LogicException('first'); } finally { throw new RuntimeException('second'); } }
class Outer { static function run() { array_map('inner', [7]); } }
try { Outer::run(); } catch (Exception $e) {
    echo $e->getMessage(), ' after ', $e->getPrevious()->getMessage(), "\n";
    foreach ($e->getTrace() as $frame) echo $frame['function'], ' ', $frame['line'] ?? '-', "\n";
}
--EXPECT--
second after first
inner -
array_map 3
run 4
