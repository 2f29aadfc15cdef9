<?php
// service.php WORKERS: prints its port, and serves what bench/servers/run asks for.
declare(strict_types=1);

use Swoole\Http\{Request, Response, Server};

function count_primes(int $limit): int {
    $count = 0;
    for ($number = 2; $number < $limit; $number++) {
        for ($factor = 2; $factor * $factor <= $number && $number % $factor !== 0; $factor++);
        if ($factor * $factor > $number) $count++;
    }
    return $count;
}

function memory(): string {
    preg_match('/VmRSS:\s*(\d+)/', file_get_contents('/proc/self/status'), $resident);
    return sprintf('heap %d KB, resident %d KB', memory_get_usage() >> 10, $resident[1]);
}

$server = new Server('127.0.0.1');
$server->set(['worker_num' => (int) $argv[1]]);
$server->on('Start', function (Server $server): void { echo $server->port, "\n"; });
$server->on('Request', function (Request $request, Response $response) use ($server): void {
    $response->header('Content-Type', 'text/plain');
    $response->end((string) match ($request->server['request_uri']) {
        '/primes' => count_primes(50_000),
        '/memory' => $server->stats()['request_count'] . ' requests: ' . memory() . "\n",
        '/echo' => json_encode([$request->get, $request->cookie]),
    });
});
$server->start();
