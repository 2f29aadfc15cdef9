<?php
// The tests reach MySQL\Statement through prepare().
use Swoole\Coroutine\MySQL;

function settings(array $changes = []): array {
    return $changes + ['host' => '127.0.0.1', 'port' => (int) getenv('MINPHP_TEST_MYSQL_PORT'), 'user' => 'root',
        'password' => 'root', 'database' => 'test'];
}

function connect(array $changes = []): MySQL {
    $db = new MySQL();
    if (!$db->connect(settings($changes))) throw new Exception($db->connect_error);
    return $db;
}

function show(mixed ...$values): void {
    echo implode(' ', array_map(fn ($value) => json_encode($value, JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), $values)), "\n";
}

// Serves one client in a coroutine, and gives the port.
function serve_once(callable $serve): int {
    $listener = stream_socket_server('tcp://127.0.0.1:0');
    go(fn () => $serve(stream_socket_accept($listener)));
    return (int) explode(':', stream_socket_get_name($listener, false))[1];
}
