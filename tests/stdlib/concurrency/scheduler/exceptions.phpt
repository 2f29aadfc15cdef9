--TEST--
An exception that nobody joins comes out of run(), which can then go on
--FILE--
<?php
function fail($message) { yield; throw new Exception($message); }
function sleeper() { yield Scheduler::sleep(0.01); echo "woke\n"; }
$s = new Scheduler();
$s->new_task(sleeper());
$s->new_task(fail('at once'));
$held = [$s->spawn(fail('held')), $s->spawn(fail('held too'))];
for ($runs = 0; $runs < 3; $runs++) {
    try {
        $s->run();
        echo "done\n";
    } catch (Exception $e) {
        for (; $e; $e = $e->getPrevious()) echo $e->getMessage(), "\n";
        usleep(20000);
        echo "paused\n";
    }
}
--EXPECT--
at once
paused
woke
held
held too
paused
done
