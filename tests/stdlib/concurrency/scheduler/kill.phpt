--TEST--
kill_task runs finally blocks and no catch block, wherever the task is
--FILE--
<?php
function guarded($name, $wait) {
    try { yield $wait(); echo "never\n"; } catch (Throwable) { echo "caught\n"; } finally { echo "$name cleaned\n"; }
}
$s = new Scheduler();
$ids = [
    $s->new_task(guarded('waiting', fn() => Scheduler::sleep(100))),
    $s->new_task(guarded('blocked', fn() => sleep(100))),
    $s->new_task(guarded('ready', fn() => null)),
];
$s->new_task(guarded('suicidal', function () use ($s, $ids) {
    foreach ([...$ids, 0, $s->new_task(guarded('unstarted', fn() => null))] as $id) var_dump($s->kill_task($id));
    $s->kill_task(3);
}));
$s->run();
echo "end\n";
--EXPECT--
waiting cleaned
bool(true)
blocked cleaned
bool(true)
ready cleaned
bool(true)
bool(false)
bool(true)
suicidal cleaned
end
