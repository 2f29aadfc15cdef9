--TEST--
ReflectionFiber shows where a fiber is
--FILE--
<?php
function waits() { Fiber::suspend(); }
$fiber = new Fiber($body = function () use (&$reflector) {
    waits();
    echo $reflector->getExecutingLine(), ' ', implode(' ', array_column($reflector->getTrace(), 'function')), "\n";
});
$reflector = new ReflectionFiber($fiber);
try { $reflector->getTrace(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
$fiber->start();
var_dump($reflector->getFiber() === $fiber, $reflector->getCallable() === $body, $reflector->getExecutingFile() === __FILE__);
echo $reflector->getExecutingLine(), ' ', implode(' ', array_column($reflector->getTrace(), 'function')), "\n";
$fiber->resume();
try { $reflector->getCallable(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
Cannot fetch information from a fiber that has not been started or is terminated
bool(true)
bool(true)
bool(true)
2 suspend waits {closure:%s:3}
5 getTrace {closure:%s:3}
Cannot fetch the callable from a fiber that has terminated
