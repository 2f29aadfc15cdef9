--TEST--
What cannot be copied gets an Error that names it
--FILE--
<?php
use function Minphp\parallel;
class Logger { public $file = STDERR; function __destruct() { echo "destructed\n"; } }
class Magic { function __call($name, $arguments) {} }
class Leaky extends Exception { public $file_handle; }
$file = STDIN;
$total = 0;
$logger = new Logger();
for ($deep = [], $i = 0; $i < 200000; $i++) $deep = [$deep];
foreach ([
    fn () => parallel('fclose', $file),
    fn () => parallel(fn () => $file),
    fn () => parallel(fn ($logger) => 1, $logger),
    fn () => parallel(fn ($channel) => 1, new chan()),
    fn () => parallel(function () use (&$total) { $total++; }),
    fn () => parallel(fn () => yield),
    fn () => parallel(fn () => [fopen('php://memory', 'r')]),
    fn () => parallel(fn () => eval('return fn () => 1;')),
    fn () => parallel(fn () => eval('class Own {} return new Own;')),
    fn () => parallel([new Magic(), 'anything']),
    fn () => parallel(fn () => parallel('time')),
    fn () => parallel(function () { $leaky = new Leaky('lost'); $leaky->file_handle = STDIN; throw $leaky; }),
    fn () => parallel('count', $deep),
    function () {
        spl_autoload_register(fn () => eval('class Twin { public int $a; }'));
        parallel(fn () => eval('class Twin { public $a; } return new Twin;'));
    },
] as $attempt) {
    try {
        $attempt();
    } catch (Error $error) {
        echo substr($error->getMessage(), 0, 160), "\n";
    }
}
--EXPECTF--
Minphp\parallel() cannot copy a resource (stream)
Minphp\parallel() cannot copy a resource (stream) in $file
Minphp\parallel() cannot copy a resource (stream) in Logger::$file
Minphp\parallel() cannot copy an object of class Swoole\Coroutine\Channel
Minphp\parallel() cannot copy a closure that uses $total by reference
Minphp\parallel() cannot copy an object of class Generator
Minphp\parallel() cannot copy a resource (stream)
Minphp\parallel() cannot copy a closure from a file that the job itself has loaded
Minphp\parallel() cannot copy the class Own: the caller does not have it
Minphp\parallel() cannot copy the method Magic::anything: the job does not have it
Minphp\parallel() cannot be called in a job
Minphp\parallel() cannot copy a resource (stream) in Leaky::$file_handle, after the job threw Leaky: lost
Maximum call stack size of %d bytes %s
Minphp\parallel() cannot copy the class Twin: the caller and the job declare it differently
destructed
