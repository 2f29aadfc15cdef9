<?php
// A web server on loopback, in a child process. It answers with what it was asked, or as the path says.

function answer(string $target, array $head, string $body): string {
    parse_str(parse_url($target, PHP_URL_QUERY) ?? '', $query);
    [$status, $more, $reply] = match (parse_url($target, PHP_URL_PATH)) {
        '/redirect' => ["$query[status] Elsewhere", "Location: $query[to]\r\n", ''],
        '/cookie' => ['200 OK', "Set-Cookie: tree=oak\r\n", ''],
        '/missing' => ['404 Not Found', '', 'nothing'],
        '/size' => ['200 OK', '', str_repeat('x', (int) $query['of'])],
        '/file' => ['200 OK', "Content-Encoding: gzip\r\n", file_get_contents($query['name'])],
        default => ['200 OK', "Content-Type: text/plain\r\n", implode("\n", preg_grep('/^(Host|Accept):/', $head, PREG_GREP_INVERT)) . "\n$body"],
    };
    return "HTTP/1.1 $status\r\nConnection: close\r\n{$more}Content-Length: " . strlen($reply) . "\r\n\r\n$reply";
}

function serve(): void {
    $listener = stream_socket_server('tcp://127.0.0.1:0');
    echo stream_socket_get_name($listener, false), "\n";
    while ($peer = @stream_socket_accept($listener, 60)) {
        for ($head = []; $line = rtrim((string) fgets($peer)); $head[] = $line);
        $length = (int) substr((string) current(preg_grep('/^Content-Length:/', $head)), 15);
        $body = $length > 0 ? stream_get_contents($peer, $length) : '';
        while (in_array('Transfer-Encoding: chunked', $head) && !in_array(fgets($peer), [false, "0\r\n"], true));
        if ($head) @fwrite($peer, answer(explode(' ', $head[0])[1], $head, $body));
        fclose($peer);
    }
}

function start_server(): string {
    putenv('no_proxy=*');
    $child = proc_open([PHP_BINARY, '-n', '-r', 'require "server.inc"; serve();'], [1 => ['pipe', 'w']], $pipes);
    register_shutdown_function(fn () => proc_terminate($child) && proc_close($child));
    return 'http://' . trim(fgets($pipes[1]));
}

function handle(string $url, array $options = []): CurlHandle {
    $handle = curl_init($url);
    curl_setopt_array($handle, array_replace([CURLOPT_RETURNTRANSFER => true], $options));
    return $handle;
}

function run_all(CurlMultiHandle $multi): void {
    while (curl_multi_exec($multi, $running) === CURLM_OK && $running) curl_multi_select($multi);
}

function show(Closure ...$steps): void {
    foreach ($steps as $step) {
        try {
            $text = json_encode($step(), JSON_UNESCAPED_SLASHES);
            echo preg_replace(['/-{20,}\w+/', '/127\.0\.0\.1:\d+/'], ['BOUNDARY', 'SERVER'], $text), "\n";
        } catch (Throwable $error) {
            echo $error::class, ': ', $error->getMessage(), "\n";
        }
    }
}
