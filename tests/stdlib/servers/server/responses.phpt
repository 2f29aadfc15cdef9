--TEST--
Responses are framed rightly, in the order of their requests
--FILE--
<?php
require "harness.inc";
file_put_contents('page.txt', '0123456789');
file_put_contents('large', random_bytes(3_000_000));
$served = new Served(<<<'PHP'
    $server->on('Request', fn($request, $response) => match ($request->server['request_uri']) {
        '/slow' => [usleep(20_000), $response->end("slow\n")],
        '/later' => Swoole\Timer::after(1, fn() => $response->end("later\n")),
        '/fields' => [
            $response->status(299, 'Fine'), $response->header('x-a', 'old'), $response->header('X-A', [1, 2]),
            $response->header('x-b', 'gone'), $response->header('x-b', null), $response->header('content-type', 'a/b', false),
            $response->header('Content-Length', 99), $response->header('Transfer-Encoding', 'chunked'),
            $response->cookie('a', 'x;y', 1000, '/', 'test', true, true, 'Lax'), $response->rawcookie('b', '%'),
            $response->cookie('c'), $response->end("fields\n")],
        '/stream' => [$response->write("a\n"), $response->write(''), usleep(1000), $response->end("0123456789\n")],
        '/empty' => [$response->status(204), $response->end('dropped')],
        '/away' => $response->redirect('/there', 301),
        '/part' => $response->sendfile('page.txt', 2, 3),
        '/file' => $response->sendfile('large'),
        '/large' => [$response->write(file_get_contents('large', length: 50_000)), $response->end(file_get_contents('large', offset: 50_000))],
        '/last' => [$response->header('Connection', 'close'), $response->end()],
    });
    PHP);
echo $served->exchange(implode(array_map(request(...), ['/slow', '/fields', '/later', '/stream', '/empty', '/away', '/part'])) .
                       request('/slow', '', 'HEAD') . request('/stream', '', 'HEAD') . request('/last') . request('/slow'));
echo $served->exchange("GET /slow HTTP/1.0\r\nConnection: keep-alive\r\n\r\nGET /stream HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
$socket = $served->connect(request('/slow'));
stream_socket_shutdown($socket, STREAM_SHUT_WR);
echo body_from($socket);
echo $served->curl("-w '%{num_connects} ' URL/file -o a URL/large -o b"), md5_file('a') === md5_file('large') && md5_file('b') === md5_file('large') ? "same\n" : "differ\n";
echo $served->node(<<<'JS'
    const http = require('http'), agent = new http.Agent({keepAlive: true, maxSockets: 1});
    const get = path => new Promise(done => {
        const request = http.get('http://URL' + path, {agent}, response => {
            let body = '';
            response.on('data', part => body += part).on('end', () => done(console.log(response.statusCode, request.reusedSocket, JSON.stringify(body))));
        });
    });
    get('/stream').then(() => get('/empty')).then(() => get('/fields')).then(() => agent.destroy());
    JS);
echo $served->stop();
--EXPECT--
HTTP/1.1 200 OK
Content-Type: text/html
Content-Length: 5

slow
HTTP/1.1 299 Fine
X-A: 1
X-A: 2
content-type: a/b
Set-Cookie: a=x%3By; expires=Thu, 01 Jan 1970 00:16:40 GMT; Max-Age=0; path=/; domain=test; secure; HttpOnly; SameSite=Lax
Set-Cookie: b=%
Set-Cookie: c=deleted; expires=Thu, 01 Jan 1970 00:00:01 GMT; Max-Age=0
Content-Length: 7

fields
HTTP/1.1 200 OK
Content-Type: text/html
Content-Length: 6

later
HTTP/1.1 200 OK
Content-Type: text/html
Transfer-Encoding: chunked

2
a

b
0123456789

0

HTTP/1.1 204 No Content

HTTP/1.1 301 Moved Permanently
Location: /there
Content-Type: text/html
Content-Length: 0

HTTP/1.1 200 OK
Content-Type: text/plain
Content-Length: 3

234HTTP/1.1 200 OK
Content-Type: text/html
Content-Length: 5

HTTP/1.1 200 OK
Content-Type: text/html
Transfer-Encoding: chunked

HTTP/1.1 200 OK
Connection: close
Content-Type: text/html
Content-Length: 0

HTTP/1.1 200 OK
Connection: keep-alive
Content-Type: text/html
Content-Length: 5

slow
HTTP/1.1 200 OK
Connection: close
Content-Type: text/html

a
0123456789
slow
1 0 same
200 false "a\n0123456789\n"
204 true ""
299 true "fields\n"
returned
status 0
