--TEST--
Nothing adds a header of its own, and secrets stay with their host (better than PHP)
--FILE--
<?php
require 'replies.inc';
$fine = "HTTP/1.1 200 OK\r\n\r\n";
fetch('http://' . replying($fine) . "/a b\r\nX: y");
$listener = stream_socket_server('tcp://127.0.0.1:0');
foreach ([['method' => "GET /\r\n"], ['user_agent' => "a\r\nX: y"], ['header' => ["A: b\r\nX: y"]], ['header' => "A: b\r\n\r\nGET /"]] as $options) {
    file_get_contents('http://' . stream_socket_get_name($listener, false), context: stream_context_create(['http' => $options]));
}
fetch('http://' . replying("HTTP/1.1 302 Found\r\nLocation: http://localhost:PORT/\r\n\r\n", $fine), ['header' => "Cookie: a\r\nAuthorization: b"]);
fetch('http://' . replying("HTTP/1.1 302 Found\r\nLocation: file:///none\r\n\r\n"));
--EXPECT--
["",["HTTP/1.1 200 OK"],"GET /a%20b__X:%20y HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
["file_get_contents(http://127.0.0.1): Failed to open stream: HTTP method is not a valid token"]
["file_get_contents(http://127.0.0.1): Failed to open stream: HTTP user agent and sender must not contain control characters"]
["file_get_contents(http://127.0.0.1): Failed to open stream: HTTP header list must have only one header in each item"]
["file_get_contents(http://127.0.0.1): Failed to open stream: HTTP request headers must not contain an empty line, a lone CR or a NUL byte"]
["",["HTTP/1.1 302 Found","Location: http://localhost/","HTTP/1.1 200 OK"],"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nCookie: a\r\nAuthorization: b\r\n\r\nGET / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"]
["file_get_contents(http://127.0.0.1): Failed to open stream: Invalid redirect URL! file:///none"]
[false,["HTTP/1.1 302 Found","Location: file:///none"],"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n"]
