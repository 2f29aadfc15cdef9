--TEST--
Preemption reaches busy loops, and pairs that only wake each other
--FILE--
<?php
Co::set(['max_exec_msec' => 1]);
$stop = false;
go(function () use (&$stop) { usleep(1000); $stop = true; });
while (!$stop);
echo "loop\n";

$stop = false;
$channel = new chan();
go(function () use (&$stop) { usleep(1000); $stop = true; });
go(function () use ($channel) { while ($channel->pop()); });
while (!$stop) $channel->push(true);
$channel->close();
echo "pair\n";
--EXPECT--
loop
pair
