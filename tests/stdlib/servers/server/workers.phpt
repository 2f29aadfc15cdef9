--TEST--
A killed worker fails only its own connections, and a reload under load fails none
--FILE--
<?php
require "harness.inc";
file_put_contents('version.php', '<?php const VERSION = "old";');
$code = <<<'PHP'
    $server->on('WorkerStart', function () { require 'version.php'; echo "up\n"; });
    $server->on('WorkerError', function ($server, $id, $pid, $status, $signal) { echo "error $status $signal\n"; });
    $server->on('AfterReload', function () { echo "reloaded\n"; });
    $server->on('Request', function ($request, $response) {
        if (mt_rand(0, 9) === 0) usleep(500);
        $response->end($request->server['request_uri'] === '/pid' ? getmypid() : VERSION);
    });
    PHP;
function ask($socket, string $path): string {
    @fwrite($socket, request($path));
    return body_from($socket);
}
$served = new Served($code, ['worker_num' => 2]);
echo $served->line(), $served->line();
for ($sockets = $pids = []; count($pids) < 8 || count(array_unique($pids)) < 2; ) $pids[] = ask($sockets[] = $served->connect(), '/pid');
exec("kill -9 $pids[0]");
echo $served->line(), $served->line(), $served->line();
foreach ($sockets as $index => $socket) {
    if (ask($socket, '/pid') !== ($pids[$index] === $pids[0] ? 'no response' : $pids[$index])) echo "wrong for $index\n";
}

$kept = $served->connect();
echo ask($kept, '/'), "\n";
file_put_contents('version.php', '<?php const VERSION = "new";');
$load = popen("wrk -t1 -c16 -d1s --timeout 60s http://127.0.0.1:$served->port/", 'r');
for ($round = 0; $round < 3; $round++) {
    usleep(150_000);
    $served->signal(10);
    while ($served->line() !== "reloaded\n");
}
echo preg_match('/Socket errors.*|Non-2xx.*/', $report = stream_get_contents($load), $match) ? $match[0] : 'no errors', "\n";
var_dump(str_contains($report, 'requests in'));
wait_until(fn() => ask($kept, '/') === 'new');

// New workers that cannot start replace nobody.
file_put_contents('version.php', '<?php exit(7);');
$served->signal(10);
while ($served->line() !== "error 7 0\n");
echo ask($kept, '/'), "\n";

file_put_contents('version.php', '<?php');
$served = new Served($code, ['max_request' => 2]);
for ($pids = []; count($pids) < 6; ) $pids[] = $served->get('/pid');
echo implode(' ', array_count_values($pids)), "\n";
--EXPECTF--
up
up
WARNING Worker %d (pid %d) ended by signal 9
error 0 9
up
old
no errors
bool(true)
new
2 2 2
