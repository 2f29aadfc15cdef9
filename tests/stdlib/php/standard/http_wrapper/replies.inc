<?php
// A child process that gives these replies in turn, and notes each request in the file "asked".
function replying(string ...$replies): string {
    $server = <<<'PHP'
        $listener = stream_socket_server('tcp://127.0.0.1:0');
        echo stream_socket_get_name($listener, false), "\n";
        foreach (array_slice($argv, 1) as $reply) {
            $peer = stream_socket_accept($listener, 30);
            for ($request = ''; !str_ends_with($request, "\r\n\r\n") && !feof($peer); $request .= fgets($peer));
            if (preg_match('/^Content-Length: ([1-9]\d*)/mi', $request, $length)) $request .= stream_get_contents($peer, $length[1]);
            file_put_contents('asked', $request, FILE_APPEND);
            fwrite($peer, str_replace('PORT', explode(':', stream_socket_get_name($listener, false))[1], $reply));
            fclose($peer);
        }
        PHP;
    file_put_contents('asked', '');
    $GLOBALS['children'][] = proc_open([PHP_BINARY, '-n', '-r', $server, '--', ...$replies], [1 => ['pipe', 'w']], $pipes);
    return trim(fgets($pipes[1]));
}

function show(mixed ...$values): void {
    echo preg_replace('/(127\.0\.0\.1|localhost):\d+/', '$1', json_encode($values, JSON_UNESCAPED_SLASHES)), "\n";
}

function fetch(string $url, array $options = []): void {
    show(file_get_contents($url, context: stream_context_create(['http' => $options, 'socket' => ['bindto' => '0']])), http_get_last_response_headers(), file_get_contents('asked'));
}

set_error_handler(fn (int $level, string $message) => str_contains($message, 'locally scoped') ? null : show($message));
