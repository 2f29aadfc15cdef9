--TEST--
A handler's failure ends its request alone, and only the log tells of it
--FILE--
<?php
require "harness.inc";
$served = new Served(<<<'PHP'
    $server->on('Request', function ($request, $response) {
        $response->header('X-Secret', 'secret');
        match ($request->server['request_uri']) {
            '/throw' => throw new Exception("secret\n[forged] entry"),
            '/verbose' => throw new Exception(str_repeat('x', 1_000_000)),
            '/exit' => exit(3),
            '/forget' => null,
            '/midway' => [$response->write('a'), exit(4)],
            '/twice' => [$response->end('once'), $response->end('twice')],
            '/split' => $response->end(json_encode([
                $response->header('X', "a\r\nb: c"), @$response->header("X\n", 'a'), @$response->header('X', ['a', "\0"]),
                @$response->status(200, "OK\r\n"), @$response->redirect("/\n"), @$response->cookie("a\n", 'b'),
                @$response->rawcookie('a', 'b;c'), @$response->cookie('a', 'b', path: "/\r"), @$response->sendfile('.')])),
            '/fatal' => [ini_set('display_errors', '0'), ini_set('log_errors', '0'), ini_set('memory_limit', '20M'), str_repeat('x', 1 << 30)],
            '/' => $response->end('served'),
        };
    });
    PHP, ['worker_num' => 1]);
echo $served->get('/verbose'), ' ', strlen($served->line()) < 20_000 ? 'abridged' : 'whole', "\n";
echo $served->exchange(request('/throw') . request('/exit') . request('/forget', "Connection: close\r\n"));
echo $served->curl('URL/midway'), "\n";
foreach (['/twice', '/split', '/fatal', '/'] as $path) echo $served->get($path), "\n";
echo $served->stop();
--EXPECTF--
500 abridged
HTTP/1.1 500 Internal Server Error
Content-Type: text/html
Content-Length: 0

HTTP/1.1 500 Internal Server Error
Content-Type: text/html
Content-Length: 0

HTTP/1.1 500 Internal Server Error
Connection: close
Content-Type: text/html
Content-Length: 0

%Acurl: (18) %a
once
[false,false,false,false,false,false,false,false,false]
500
served
ERROR In GET /throw: Uncaught Exception: secret
    [forged] entry in %a
ERROR exit(3) in GET /exit
WARNING A response was dropped without end()
ERROR exit(4) in GET /midway

Warning: Swoole\Http\Response::end(): http response is unavailable (maybe it has been ended or detached) in %s

Warning: Swoole\Http\Response::header(): Header may not contain more than a single header, new line detected in %s
WARNING Worker 0 (pid %d) ended with status 255
returned
status 0
