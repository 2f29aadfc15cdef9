--TEST--
SIGTERM lets requests in flight finish, with and without workers
--FILE--
<?php
require "harness.inc";
$code = <<<'PHP'
    foreach (['Start', 'WorkerStart', 'WorkerStop', 'Shutdown'] as $event) $server->on($event, function () use ($event) { echo "$event\n"; });
    $server->on('Request', function ($request, $response) {
        if (!isset($request->get['forever'])) Swoole\Timer::tick(10, fn() => null);
        echo "working\n";
        while (!file_exists('leaving') || isset($request->get['forever'])) usleep(2000);
        $response->end('finished');
    });
    PHP;
foreach ([[], ['worker_num' => 1]] as $settings) {
    $served = new Served($code . '$server->on("WorkerExit", fn() => touch("leaving"));', $settings);
    [$idle, $busy] = [$served->connect(), $served->connect(request('/'))];
    echo $served->line(), $served->line(), $served->line();
    $served->signal(15);
    echo shown(stream_get_contents($busy)), json_encode(stream_get_contents($idle)), "\n";
    fclose($busy);
    echo $served->rest();
    unlink('leaving');
}
// Only the request's handler may be running when the time is up, or the count would vary.
$served = new Served($code, ['max_wait_time' => 0.1, 'pid_file' => 'pid']);
$busy = $served->connect(request('/?forever'));
while ($served->line() !== "working\n");
var_dump(file_get_contents('pid') == $served->pid);
echo $served->stop(), body_from($busy), "\n";
var_dump(file_exists('pid'));
--EXPECT--
Start
WorkerStart
working
HTTP/1.1 200 OK
Connection: close
Content-Type: text/html
Content-Length: 8

finished""
WorkerStop
Shutdown
returned
status 0
Start
WorkerStart
working
HTTP/1.1 200 OK
Connection: close
Content-Type: text/html
Content-Length: 8

finished""
WorkerStop
Shutdown
returned
status 0
bool(true)
WARNING 1 handlers outlasted max_wait_time
WorkerStop
Shutdown
returned
status 0
503
bool(false)
