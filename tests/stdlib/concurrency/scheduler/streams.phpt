--TEST--
Stream waits give true when ready, and false after a time-out or a close
--FILE--
<?php
[$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$s = new Scheduler();
$s->new_task((function () use ($s, $near, $far) {
    var_dump(yield Scheduler::readable($near, 0.001), yield Scheduler::writable($far));
    fwrite($far, "one\ntwo\n");
    foreach ([1, 2] as $line) if (yield Scheduler::readable($near)) echo fgets($near);
    var_dump(yield Scheduler::readable(fopen(__FILE__, 'r')));
    $s->new_task((function () use ($near) { yield; fclose($near); })());
    var_dump(yield Scheduler::readable($near));
})());
$s->run();
--EXPECT--
bool(false)
bool(true)
one
two
bool(true)
bool(false)
