--TEST--
Yielding a task gives its result or throws its exception, whether or not it has ended
--FILE--
<?php
function double($n) { yield; return 2 * $n; }
function broken() { yield; throw new DomainException('broken'); }
function forever() { yield Scheduler::sleep(100); }
$s = new Scheduler();
$s->new_task((function () use ($s) {
    $early = $s->spawn(double(1));
    $failed = $s->spawn(broken());
    echo yield $s->spawn(double(2)), "\n";
    echo yield new Task(99, double(3)), "\n";
    echo yield $early, ' ', yield from double(4), "\n";
    try { yield $failed; } catch (DomainException $e) { echo $e->getMessage(), "\n"; }
    $slow = $s->spawn(forever());
    try { yield Scheduler::join($slow, 0.001); } catch (Swoole\Coroutine\TimeoutException $e) { echo $e->getMessage(), "\n"; }
    $s->kill_task($slow);
    try { yield $slow; } catch (Swoole\Coroutine\CanceledException $e) { echo $e->getMessage(), "\n"; }
    try { yield $s->get_task(0); } catch (Error $e) { echo $e->getMessage(), "\n"; }
})());
$s->run();
--EXPECT--
4
6
2 8
broken
Task 4 has not ended in time
Task 4 was killed
A task cannot join itself
