<?php
// A web server in a child process, for the benchmarks of HTTP clients. The path of a request is the size of its reply.

function serve_sizes(): void
{
    $listener = stream_socket_server('tcp://127.0.0.1:0', context: stream_context_create(['socket' => ['backlog' => 512]]));
    echo stream_socket_get_name($listener, false), "\n";
    for ($peers = [$listener]; $ready = $peers;) {
        $none = null;
        stream_select($ready, $none, $none, 30) or exit;
        foreach ($ready as $key => $peer) {
            if ($peer === $listener) {
                $peers[] = stream_socket_accept($listener);
                continue;
            }
            $head = stream_get_line($peer, 9999, "\r\n\r\n");
            if ($head !== false) {
                $size = (int) substr($head, strlen('GET /'));
                fwrite($peer, "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: $size\r\n\r\n" . str_repeat('x', $size));
            }
            if ($head === false || str_contains($head, 'Connection: close')) {
                fclose($peer);
                unset($peers[$key]);
            }
        }
    }
}

/** Its URL. It ends with the script. */
function start_server(): string
{
    putenv('no_proxy=*');
    $code = 'require ' . var_export(__FILE__, true) . '; serve_sizes();';
    $child = proc_open([PHP_BINARY, '-n', '-r', $code], [1 => ['pipe', 'w']], $pipes);
    register_shutdown_function(fn (): bool => proc_terminate($child) && proc_close($child));
    return 'http://' . trim(fgets($pipes[1]));
}
