<?php
// Servers on loopback. Each function gives a client for its server.
use Swoole\Coroutine\Http\Client;

function node(string ...$certificate): Client {
    static $running = [];
    $process = proc_open(['node', 'peer.js', ...$certificate], [['pipe', 'r'], ['pipe', 'w']], $pipes,
                         env_vars: ['NODE_PATH' => '/usr/share/nodejs', 'NODE_NO_WARNINGS' => '1'] + getenv());
    $running[] = [$process, $pipes];
    return new Client('127.0.0.1', (int) fgets($pipes[1]), (bool) $certificate);
}

// Takes a connection for each list, and on it a request's head for each answer. A closure is given the socket.
function scripted(array ...$connections): Client {
    $listener = stream_socket_server('tcp://127.0.0.1:0');
    go(function () use ($listener, $connections) {
        foreach ($connections as $answers) {
            $socket = stream_socket_accept($listener, 60);
            foreach ($answers as $answer) {
                while (trim((string) fgets($socket)) !== '');
                is_string($answer) ? @fwrite($socket, $answer) : $answer($socket);
            }
            fclose($socket);
        }
    });
    return new Client('127.0.0.1', (int) explode(':', stream_socket_get_name($listener, false))[1]);
}

function show(Client $client, bool $succeeded): void {
    echo rtrim(($succeeded ? 'true' : 'false') . " $client->statusCode $client->body$client->errMsg"), "\n";
}
