--TEST--
A job's output, warnings, exceptions and exit reach the caller as a plain call's would
--FILE--
<?php
use function Minphp\parallel;
class Refusal extends RuntimeException { function __construct(public readonly array $details) { parent::__construct('refused', 7, new Error('cause')); } }
class Farewell { function __destruct() { echo "destructed\n"; } }
function refuse($file) { throw new Refusal([1, 2]); }
function outer() { parallel(fn () => refuse(STDIN)); }
try {
    outer();
} catch (Refusal $error) {
    echo $error->getCode(), count($error->details), $error->getPrevious()->getMessage(), $error->getLine(), "\n", $error->getTraceAsString(), "\n";
}

ob_start();
parallel(function () { for ($i = 0; $i < 100; $i++) echo str_repeat('x', 40000); });
echo strlen(ob_get_clean()), "\n";
parallel(function () { echo "before"; echo $unknown; echo "after\n"; });
@parallel(fn () => $unknown);
set_error_handler(fn ($level, $message) => throw new ErrorException($message));
try {
    parallel(function () { trigger_error('noticed'); while (true); });
} catch (ErrorException $error) {
    echo $error->getMessage(), "\n";
}
echo parallel(function () {
    static $kept = new Farewell();
    go(function () { Co::sleep(0.001); echo "coroutine\n"; });
    register_shutdown_function(fn () => print "shutdown\n");
    return "result\n";
});
parallel(fn () => exit("goodbye\n"));
echo "not reached\n";
--EXPECTF--
72cause5
#0 %s(6): refuse()
#1 [internal function]: {closure:outer():6}()
#2 %s(6): Minphp\parallel(Object(Closure))
#3 %s(8): outer()
#4 {main}
4000000
before
Warning: Undefined variable $unknown in %s on line %d
after
noticed
destructed
coroutine
shutdown
result
goodbye
