--TEST--
No text of a script's can add a line to a request
--FILE--
<?php
require "peers.inc";
use Co\Http\Client;
$client = scripted([function ($socket) { fwrite($socket, "HTTP/1.1 200 OK\r\n\r\n" . stream_get_line($socket, 999, "--\r\n")); }]);
foreach ([
    fn () => $client->setHeaders(['X' => "a\r\nEvil: 1"]),
    fn () => $client->setHeaders(['X' => ['fine', "a\nb"]]),
    fn () => $client->setHeaders(["X\r\nEvil" => 1]),
    fn () => $client->setHeaders(['X: 1']),
    fn () => $client->setCookies(["a\r\nb" => 1]),
    fn () => $client->setMethod('GET / HTTP/1.1'),
    fn () => $client->get("/ HTTP/1.1\r\nEvil: 1"),
    fn () => $client->addData('', 'name', "text/plain\r\nEvil: 1"),
    fn () => $client->addData('', 'name') && $client->post('/', 'text'),
    fn () => $client->addFile('peers.inc', 'name', offset: 1 << 20),
    fn () => $client->addFile('.', 'name'),
    fn () => $client->set(['http_proxy_host' => '127.0.0.1']),
    fn () => new Client("localhost\r\nEvil"),
    fn () => new Client('http://localhost'),
    function () use ($client) { $client->requestHeaders = ['X' => "\n"]; $client->get('/'); },
] as $attempt) {
    try {
        @$attempt();
    } catch (ValueError $error) {
        echo str_replace('Swoole\Coroutine\Http\\', '', $error->getMessage()), "\n";
    }
}
$client->setHeaders([]);
$client->set(['time_out' => 1]);
$client->setCookies(['c' => "1\r\nEvil: 1"]);
$client->addData('x', "a\"\r\nEvil: 1");
$client->execute('/');
echo strtr($client->getHeaderOut() . "\n\n" . $client->body, ["\r" => '', '%' => '~']);
--EXPECTF--
The value of the header X must not hold a line break or another control character
The value of the header X must not hold a line break or another control character
Headers must be keyed by names of letters, digits and hyphens
Headers must be keyed by names of letters, digits and hyphens
The name of a cookie must not be empty, or hold "=", ";", "," or white space
Client::setMethod(): Argument #1 ($method) must be one word, such as "PUT"
The path must not be empty, or hold white space or a control character
Client::addData(): Argument #3 ($type) must not hold a line break
The data of a request with files must be an array
Client::addFile(): Argument #5 ($offset) must lie within the file
Client::addFile(): Argument #1 ($path) must be a regular file
Client::set(): Argument #1 ($settings) has the option "http_proxy_host", which is not supported
Client::__construct(): Argument #1 ($host) must be a host name or an address, without a scheme, a port or a path
Client::__construct(): Argument #1 ($host) must be a host name or an address, without a scheme, a port or a path
The value of the header X must not hold a line break or another control character

Warning: Swoole\Coroutine\Http\Client::set(): The option "time_out" is not supported in %s on line %d
POST / HTTP/1.1
Host: 127.0.0.1:%d
Cookie: c=1~0D~0AEvil~3A~201
Content-Type: multipart/form-data; boundary=%x
Content-Length: 207

--%x
Content-Disposition: form-data; name="a~22~0D~0AEvil: 1"; filename="a~22~0D~0AEvil: 1"
Content-Type: application/octet-stream

x
--%x
