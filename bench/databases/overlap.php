<?php
// Times 100 HTTP requests at once. For each, a server in another process connects to MariaDB and runs SELECT SLEEP(0.1).

const REQUESTS = 100;

function serve(int $database_port): void
{
    $server = new Swoole\Http\Server('127.0.0.1', 0);
    $server->on('Request', function (Swoole\Http\Request $request, Swoole\Http\Response $response) use ($database_port): void {
        $db = new Swoole\Coroutine\MySQL();
        $db->connect(['host' => '127.0.0.1', 'port' => $database_port, 'user' => 'root', 'password' => 'root']);
        $response->end(json_encode($db->query('SELECT SLEEP(0.1) AS slept')));
    });
    echo $server->port, "\n";
    $server->start();
}

function seconds_for_all(int $port): float
{
    $start = hrtime(true);
    $group = new Minphp\TaskGroup();
    for ($i = 0; $i < REQUESTS; $i++) {
        $group->go(function () use ($port): void {
            $socket = stream_socket_client("tcp://127.0.0.1:$port");
            fwrite($socket, "GET / HTTP/1.1\r\nHost: bench\r\nConnection: close\r\n\r\n");
            $answer = stream_get_contents($socket);
            if (!str_ends_with($answer, '[{"slept":"0"}]')) throw new Exception("A wrong answer: $answer");
        });
    }
    $group->wait();
    return (hrtime(true) - $start) / 1e9;
}

$database_port = (int) getenv('MINPHP_TEST_MYSQL_PORT') ?: throw new Exception('Run "./dev bench databases"');
if (isset($argv[1])) return serve($database_port);

$server = proc_open([PHP_BINARY, __FILE__, 'serve'], [1 => ['pipe', 'w']], $pipes);
try {
    $port = (int) fgets($pipes[1]);
    $times = array_map(fn (): float => seconds_for_all($port), range(1, 9));
} finally {
    proc_terminate($server);
    proc_close($server);
}
$first = $times[0];
sort($times);
printf("%d requests: %.3f s the first time, median %.3f s, worst %.3f s\n", REQUESTS, $first, $times[4], $times[8]);
