--TEST--
Coroutines that start one another with no loop or call between stop at the memory limit
--FILE--
<?php
ini_set('memory_limit', '3M');
function spawn(): void { go('spawn'); }
spawn();
--EXPECTF--
Fatal error: Allowed memory size of 3145728 bytes exhausted%s
