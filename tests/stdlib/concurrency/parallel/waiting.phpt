--TEST--
Jobs run side by side, park only their callers, and stop with them
--INI--
minphp.parallel_threads=2
--FILE--
<?php
use function Minphp\{deadline, parallel};
function meet(string $own, string $other): string {
    touch($own);
    while (!file_exists($other) || !file_exists('caller')) clearstatcache();
    return $own;
}
$group = new Minphp\TaskGroup();
$group->go(fn () => parallel(meet(...), 'a', 'b'));
$group->go(fn () => parallel(meet(...), 'b', 'a'));
for ($i = 0; $i < 20; $i++) $group->go(fn () => parallel('strval', $i % 10));
touch('caller');
echo implode($group->wait()), "\n";

// There are more of these than threads, so the last job runs only if they have all stopped.
foreach ([
    function () { while (true); },
    function () { sleep(1000); },
    function () { while (true) echo str_repeat(' ', 100); },
    function () { register_shutdown_function(function () { while (true); }); while (true); },
] as $endless) {
    ob_start(fn () => '', 4096);
    try {
        deadline(0.02, fn () => parallel($endless));
    } catch (Swoole\Coroutine\TimeoutException) {
        ob_end_clean();
        echo "timed out\n";
    }
}
for ($i = 0; $i < 3; $i++) {
    $callers[] = go(function () {
        try {
            parallel(function () { while (true); });
        } catch (Swoole\Coroutine\CanceledException) {
            echo "cancelled\n";
        }
    });
}
foreach ($callers as $id) Co::cancel($id);
echo parallel(fn () => "free again\n");
go(fn () => parallel(function () { while (true); }));
exit("left running\n");
--EXPECTF--
ab01234567890123456789
timed out
timed out
timed out
timed out
cancelled
cancelled
cancelled
free again
left running
