--TEST--
download() resumes, and leaves the file alone if the request fails
--FILE--
<?php
require "peers.inc";
function fetch(Co\Http\Client $client, string $path, int $offset = 0, string $file = 'saved'): void {
    file_put_contents('saved', 'abcdefghijklmnop');
    show($client, @$client->download($path, $file, $offset));
    echo file_get_contents('saved'), "\n";
}
$client = node();
fetch($client, '/file');
fetch($client, '/file', 4);
fetch($client, '/nothing');
fetch($client, '/file', file: 'absent/saved');
fetch(scripted(["HTTP/1.1 200 OK\r\n\r\nno ranges"]), '/', 4);
fetch(scripted(["HTTP/1.1 206 OK\r\nContent-Range: bytes 40-41/42\r\n\r\nxx"]), '/', 4);
fetch(scripted(["HTTP/1.1 200 OK\r\nContent-Length: 10\r\n\r\ncut"]), '/');
--EXPECTF--
true 200
0123456789
true 206
abcd456789
false 404 missingThe server has answered with the status 404, so no file was written
abcdefghijklmnop
false -3 Cannot write to absent/saved
abcdefghijklmnop
true 200
no ranges
false -3 The response has another range than was asked for
abcdefghijklmnop
false -3 The server has closed the connection
cut
