--TEST--
Values cross a fiber's suspensions in both directions
--FILE--
<?php
function ask($question) { return Fiber::suspend($question); }
$fiber = new Fiber(function (int $rounds) { $sum = 0; for ($i = 0; $i < $rounds; $i++) $sum += ask($i); return $sum; });
for ($question = $fiber->start(2000); !$fiber->isTerminated();) $question = $fiber->resume(2 * $question);
echo $fiber->getReturn(), "\n";
--EXPECT--
3998000
