--TEST--
An exception that a finally block holds up is not lost when the generator is destroyed
--FILE--
<?php
function holding() {
    try { throw new Exception('held up'); } finally { try { yield; } finally { echo "cleaning\n"; } }
}
try { holding()->current(); } catch (Exception $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
cleaning
held up
