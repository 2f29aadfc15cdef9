--TEST--
A comparison that throws or changes the heap corrupts it
--FILE--
<?php
class Meddler extends SplMaxHeap { function compare($a, $b): int { $this->extract(); return 0; } }
$heap = new Meddler;
$heap->insert(1);
foreach ([fn() => $heap->insert(2), $heap->top(...)] as $step) {
    try { $step(); } catch (RuntimeException $e) { echo $e->getMessage(), "\n"; }
}
$heap->recoverFromCorruption();
echo $heap->top(), ' ', count($heap), "\n";
--EXPECT--
Heap cannot be changed when it is already being modified.
Heap is corrupted, heap properties are no longer ensured.
1 2
