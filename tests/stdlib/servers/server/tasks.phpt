--TEST--
Tasks run in other processes, and a late, failed or lost one gives false
--FILE--
<?php
require "harness.inc";
$served = new Served(<<<'PHP'
    $server->on('Task', fn(swoole_server $server, $id, $worker, $data) => match ($data) {
        'throw' => throw new Exception('in a task'),
        'die' => exec('kill -9 ' . getmypid()),
        'hold' => (function () { while (!file_exists('released')) usleep(2000); return 'late'; })(),
        'finish' => [$server->finish('early'), null][1],
        default => [$data, $server->taskworker],
    });
    $server->on('Finish', function ($server, $id, $data) { echo 'Finish ', json_encode($data), "\n"; });
    $server->on('Request', fn($request, $response) => $response->end(json_encode(match ($request->server['request_uri']) {
        '/task' => $server->task('finish'),
        '/callback' => $server->task(1.5, -1, function ($server, $id, $data) { echo "callback $id $data[0]\n"; }),
        '/wait' => $server->taskwait(new ArrayObject([1]), 60)[0]::class,
        '/large' => strlen($server->taskwait(str_repeat('x', 5_000_000), 60)[0]),
        '/co' => $server->taskCo(['a' => 1, 'b' => 'throw', 'c' => 3], 60),
        '/late' => [$server->taskwait('hold', 0.05), $server->taskCo(['hold'], 0.05), touch('released')],
        '/die' => [$server->taskwait('die', 60, 0), $server->taskwait(2, 60, 0)],
    })));
    PHP, ['task_worker_num' => 2]);
echo $served->get('/task'), " ", $served->line(), $served->get('/callback'), " ", $served->line();
foreach (['/wait', '/large', '/co', '/late', '/die'] as $path) echo $served->get($path), "\n";
echo $served->stop();

// What has been given is done before the server stops.
$served = new Served(<<<'PHP'
    $server->on('Task', function ($server, Swoole\Server\Task $task) { usleep(20_000); $server->sendMessage($task->data, 0); $task->finish(0); });
    $server->on('Finish', fn() => null);
    $server->on('PipeMessage', function ($server, $from, $data) { echo "$data from $from\n"; });
    $server->on('WorkerStart', fn($server, $id) => $id === 0 && [$server->task('a'), $server->task('b'), $server->shutdown()]);
    $server->on('Request', fn() => null);
    PHP, ['task_worker_num' => 1, 'task_object' => true]);
echo $served->rest();
--EXPECTF--
0 Finish "early"
1 callback 1 1.5
"ArrayObject"
5000000
{"a":[1,true],"b":false,"c":[3,true]}
[false,[false],true]
[false,[2,true]]
ERROR In the Task handler: Uncaught Exception: in a task in %a
WARNING Worker 1 (pid %d) ended by signal 9
returned
status 0
a from 1
b from 1
returned
status 0
