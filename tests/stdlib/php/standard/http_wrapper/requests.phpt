--TEST--
The http:// wrapper: options, redirects, chunks, failures and notifications
--FILE--
<?php
require 'replies.inc';
$fine = "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 3\r\n\r\noak";
$moved = fn (int $status, string $to) => "HTTP/1.1 $status Elsewhere\r\nLocation: $to\r\n\r\nmoved";
$missing = "HTTP/1.0 404 Not Found\r\n\r\nnothing";
$post = ['method' => 'POST', 'content' => 'a=1', 'header' => ['Content-Type: text/plain', 'X-Tree: oak']];

fetch('http://ann:a%40b@' . replying($fine) . '/a?b#c', ['user_agent' => 'test', 'protocol_version' => 1.0]);
fetch('http://' . replying($fine), ['method' => 'PUT', 'content' => 'a=1']);
fetch('http://' . replying($fine), ['method' => 'POST']);
fetch('http://' . replying($fine), ['method' => 'POST', 'header' => "host: elsewhere\r\nConnection: keep-alive\r\n"]);
fetch('http://' . replying($moved(307, '/b'), $moved(302, 'cc?d'), $fine), $post);
fetch('http://' . replying($moved(302, '/a')), ['follow_location' => 0]);
fetch('http://' . replying($moved(302, '/a'), $moved(302, '/b')), ['max_redirects' => 2]);
fetch('http://' . replying($missing));
fetch('http://' . replying($missing), ['ignore_errors' => true]);
fetch('http://' . replying("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nA: b\r\n\t c  \r\nTransfer-Encoding: chunked\r\n\r\n2\r\noa\r\n1;x\r\nk\r\n0\r\n\r\n"));
fetch('http://' . replying("HTTP/1.1 200 OK\r\nA b: c\r\n\r\n"));
fetch('http://' . replying(''));
fetch('http://oak.test/a', ['proxy' => 'tcp://' . replying($fine), 'request_fulluri' => true]);
show(fopen('http://oak.test/', 'w'));

ini_set('user_agent', 'own');
ini_set('from', 'ann@oak.test');
$stream = fopen('http://' . replying($fine), 'rb');
show(array_diff_key(stream_get_meta_data($stream), ['stream_type' => 0, 'unread_bytes' => 0]), ftell($stream), fread($stream, 9), file_get_contents('asked'));
show(get_headers('http://' . replying($moved(301, '/a'), "HTTP/1.1 500 Bad\r\nA: 1\r\nA: 2\r\n\r\n"), true), get_headers('asked'));
http_clear_last_response_headers();
show(http_get_last_response_headers());

function first_header(string $url): string {
    $http_response_header = [];
    file_get_contents($url);
    return $http_response_header[0];
}
show(first_header('http://' . replying($missing)));

$notices = [];
$noting = ['notification' => function (...$notice) use (&$notices) { $notices[] = $notice; }];
file_get_contents('http://' . replying($fine), context: stream_context_create([], $noting));
@file_get_contents('http://' . replying($moved(302, '/a'), $missing), context: stream_context_create([], $noting));
show($notices);
--EXPECT--
["oak",["HTTP/1.1 200 OK","Content-Type: text/plain","Content-Length: 3"],"GET /a?b HTTP/1.0\r\nAuthorization: Basic YW5uOmFAYg==\r\nHost: 127.0.0.1\r\nConnection: close\r\nUser-Agent: test\r\n\r\n"]
["file_get_contents(): Content-type not specified assuming application/x-www-form-urlencoded"]
["oak",["HTTP/1.1 200 OK","Content-Type: text/plain","Content-Length: 3"],"PUT / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nContent-Length: 3\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\na=1"]
["oak",["HTTP/1.1 200 OK","Content-Type: text/plain","Content-Length: 3"],"POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
["oak",["HTTP/1.1 200 OK","Content-Type: text/plain","Content-Length: 3"],"POST / HTTP/1.1\r\nhost: elsewhere\r\nConnection: keep-alive\r\n\r\n"]
["oak",["HTTP/1.1 307 Elsewhere","Location: /b","HTTP/1.1 302 Elsewhere","Location: cc?d","HTTP/1.1 200 OK","Content-Type: text/plain","Content-Length: 3"],"POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nContent-Length: 3\r\nContent-Type: text/plain\r\nX-Tree: oak\r\n\r\na=1POST /b HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nContent-Length: 3\r\nContent-Type: text/plain\r\nX-Tree: oak\r\n\r\na=1GET /cc?d HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nX-Tree: oak\r\n\r\n"]
["moved",["HTTP/1.1 302 Elsewhere","Location: /a"],"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
["file_get_contents(http://127.0.0.1): Failed to open stream: Redirection limit reached, aborting"]
[false,["HTTP/1.1 302 Elsewhere","Location: /a","HTTP/1.1 302 Elsewhere","Location: /b"],"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\nGET /a HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
["file_get_contents(http://127.0.0.1): Failed to open stream: HTTP request failed! HTTP/1.0 404 Not Found\r\n"]
[false,["HTTP/1.0 404 Not Found"],"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
["nothing",["HTTP/1.0 404 Not Found"],"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
["oak",["HTTP/1.1 200 OK","A: b c"],"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
["file_get_contents(http://127.0.0.1): Failed to open stream: HTTP invalid response format (space in header name)!"]
[false,["HTTP/1.1 200 OK"],"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
["file_get_contents(http://127.0.0.1): Failed to open stream: HTTP request failed!"]
[false,[],"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
["oak",["HTTP/1.1 200 OK","Content-Type: text/plain","Content-Length: 3"],"GET http://oak.test/a HTTP/1.1\r\nHost: oak.test\r\nConnection: close\r\n\r\n"]
["fopen(http://oak.test/): Failed to open stream: HTTP wrapper does not support writeable connections"]
[false]
[{"timed_out":false,"blocked":true,"eof":false,"wrapper_data":["HTTP/1.1 200 OK","Content-Type: text/plain","Content-Length: 3"],"wrapper_type":"http","mode":"rb","seekable":false,"uri":"http://127.0.0.1"},0,"oak","GET / HTTP/1.1\r\nFrom: ann@oak.test\r\nHost: 127.0.0.1\r\nConnection: close\r\nUser-Agent: own\r\n\r\n"]
["get_headers(): This function may only be used against URLs"]
[{"0":"HTTP/1.1 301 Elsewhere","Location":"/a","1":"HTTP/1.1 500 Bad","A":["1","2"]},false]
[null]
["file_get_contents(http://127.0.0.1): Failed to open stream: HTTP request failed! HTTP/1.0 404 Not Found\r\n"]
["HTTP/1.0 404 Not Found"]
["file_get_contents(http://127.0.0.1): Failed to open stream: HTTP request failed! HTTP/1.0 404 Not Found\r\n"]
[[[2,0,null,0,0,0],[4,0,"text/plain",0,0,0],[5,0,"Content-Length: 3",0,0,3],[7,0,null,0,0,3],[7,0,null,0,3,3],[8,0,null,0,3,3],[2,0,null,0,0,0],[6,0,"/a",0,0,0],[2,0,null,0,0,0],[9,2,"HTTP/1.0 404 Not Found\r\n",404,0,0]]]
