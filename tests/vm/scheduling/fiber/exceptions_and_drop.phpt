--TEST--
Exceptions enter and leave a fiber, and a dropped one unwinds
--FILE--
<?php
$fiber = new Fiber(function () { try { Fiber::suspend(); } catch (LogicException $e) { throw new RuntimeException('out', previous: $e); } });
$fiber->start();
try { $fiber->throw(new LogicException('in')); } catch (RuntimeException $e) { echo $e->getMessage(), ' ', $e->getPrevious()->getMessage(), "\n"; }
$fiber = new Fiber(function () { try { Fiber::suspend(); } catch (Throwable) { echo "never\n"; } finally { echo "unwound\n"; } });
$fiber->start();
unset($fiber);
echo "end\n";
--EXPECT--
out in
unwound
end
