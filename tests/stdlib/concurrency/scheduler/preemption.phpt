--TEST--
With preemption on, a task that never yields lets the others run
--FILE--
<?php
Co::set(['max_exec_msec' => 1]);
$stop = false;
$s = new Scheduler();
$s->new_task((function () use (&$stop) { while (!$stop); echo "stopped\n"; yield; })());
$s->new_task((function () use (&$stop) { yield Scheduler::sleep(0.001); $stop = true; })());
$s->run();
--EXPECT--
stopped
