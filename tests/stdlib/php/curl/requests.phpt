--TEST--
Requests: bodies, forms, redirects, cookies, files and what is known afterwards
--FILE--
<?php
require 'server.inc';
$url = start_server();
file_put_contents('tree.txt', 'oak');
$file = curl_file_create('tree.txt');
$file->setMimeType('text/plain');
$file->setPostFilename('posted.txt');
$form = handle($url, [CURLOPT_POSTFIELDS => ['a' => [1, 2], 'file' => $file, 'text' => new CURLStringFile('ash', 'ash.txt')]]);
$copy = curl_copy_handle($form);
unset($form);
$moved = handle("$url/redirect?status=307&to=/there", [CURLOPT_FOLLOWLOCATION => 1, CURLOPT_POSTFIELDS => "a\0b", CURLINFO_HEADER_OUT => 1,
                                                       CURLOPT_HTTPHEADER => ['X-Tree: oak'], CURLOPT_PRIVATE => [1]]);
$missing = handle("$url/missing", [CURLOPT_FAILONERROR => true]);
show(
    fn () => [$file->getFilename(), $file->getMimeType(), $file->getPostFilename(), new CURLFile('a', 'b', 'c')],
    fn () => [curl_exec($copy), strlen(curl_exec($copy)) === strlen(curl_exec(clone $copy))],
    fn () => [curl_exec($lost = handle($url, [CURLOPT_POSTFIELDS => ['file' => new CURLFile('none')], CURLOPT_HTTPHEADER => ['Expect:']])), curl_errno($lost)],
    fn () => [curl_exec($moved), array_filter(curl_getinfo($moved), fn ($name) => !preg_match('/time|speed|port|^ca|size/', $name), ARRAY_FILTER_USE_KEY)],
    fn () => [curl_getinfo($moved, CURLINFO_PRIVATE), curl_getinfo($moved, CURLINFO_SIZE_UPLOAD_T), curl_getinfo($moved, CURLINFO_REDIRECT_URL), curl_getinfo($moved, 0)],
    fn () => [curl_exec($missing), curl_errno($missing), curl_error($missing), curl_reset($missing), curl_errno($missing), curl_exec($missing), curl_errno($missing)],
    fn () => curl_exec(handle("$url/size?of=3", [CURLOPT_RETURNTRANSFER => false])),
    fn () => curl_exec(handle('file://' . getcwd() . '/tree.txt')),
    fn () => curl_exec(handle($url, [CURLOPT_UPLOAD => true, CURLOPT_INFILE => fopen('tree.txt', 'r'), CURLOPT_INFILESIZE => 3, CURLOPT_HTTPHEADER => ['Expect:']])),
    fn () => [curl_exec(handle("$url/missing", [CURLOPT_RETURNTRANSFER => false, CURLOPT_FILE => fopen('body', 'w'), CURLOPT_WRITEHEADER => fopen('head', 'w')])),
              file_get_contents('body'), file_get_contents('head')],
    fn () => [curl_exec(handle($url, [CURLOPT_VERBOSE => true, CURLOPT_STDERR => fopen('log', 'w')])), array_values(preg_grep('/^[<>] [GH]/', file('log')))],
    fn () => curl_exec(handle("$url/cookie", [CURLOPT_COOKIEJAR => 'jar'])),
    fn () => curl_exec(handle($url, [CURLOPT_COOKIEFILE => 'jar', CURLOPT_USERPWD => 'ann:secret', CURLOPT_CUSTOMREQUEST => 'PATCH'])),
    fn () => [putenv('no_proxy'), putenv('NO_PROXY'), putenv("http_proxy=$url"), curl_exec(handle("$url/far")), putenv('no_proxy=*')],
    fn () => [curl_escape($copy, 'a b~é'), curl_unescape($copy, 'a+%20%zz'), curl_upkeep($copy), @curl_close($copy), (int) $copy === spl_object_id($copy)],
    fn () => [curl_strerror(7), curl_strerror(-5), curl_multi_strerror(1), curl_share_strerror(1), array_keys(curl_version())],
    fn () => curl_setopt($copy, 99999, 1),
    fn () => curl_setopt_array($copy, [CURLOPT_HTTPHEADER => 'text']),
    fn () => curl_setopt($copy, CURLOPT_URL, "a\0"),
    fn () => curl_setopt($copy, CURLOPT_FILE, fopen('tree.txt', 'r')),
    fn () => curl_setopt($copy, CURLOPT_READFUNCTION, 'none'),
);
--EXPECT--
["tree.txt","text/plain","posted.txt",{"name":"a","mime":"b","postname":"c"}]
["POST / HTTP/1.1\nContent-Length: 529\nContent-Type: multipart/form-data; boundary=BOUNDARY\nBOUNDARY\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\nBOUNDARY\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n2\r\nBOUNDARY\r\nContent-Disposition: form-data; name=\"file\"; filename=\"posted.txt\"\r\nContent-Type: text/plain\r\n\r\noak\r\nBOUNDARY\r\nContent-Disposition: form-data; name=\"text\"; filename=\"ash.txt\"\r\nContent-Type: application/octet-stream\r\n\r\nash\r\nBOUNDARY--\r\n",true]
[false,42]
["POST /there HTTP/1.1\nX-Tree: oak\nContent-Length: 3\nContent-Type: application/x-www-form-urlencoded\na\u0000b",{"url":"http://SERVER/there","content_type":"text/plain","http_code":200,"ssl_verify_result":0,"redirect_count":1,"download_content_length":102,"upload_content_length":3,"redirect_url":"","primary_ip":"127.0.0.1","certinfo":[],"local_ip":"127.0.0.1","http_version":2,"protocol":1,"ssl_verifyresult":0,"scheme":"HTTP","request_header":"POST /there HTTP/1.1\r\nHost: SERVER\r\nAccept: */*\r\nX-Tree: oak\r\nContent-Length: 3\r\nContent-Type: application/x-www-form-urlencoded\r\n\r\n","effective_method":"POST"}]
[[1],3,false,false]
[false,22,"The requested URL returned error: 404",null,22,false,3]
xxxtrue
"oak"
"PUT / HTTP/1.1\nContent-Length: 3\noak"
[true,"nothing","HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 7\r\n\r\n"]
["GET / HTTP/1.1\n",["> GET / HTTP/1.1\r\n","< HTTP/1.1 200 OK\r\n"]]
""
"PATCH / HTTP/1.1\nAuthorization: Basic YW5uOnNlY3JldA==\nCookie: tree=oak\n"
[true,true,true,"GET http://SERVER/far HTTP/1.1\nProxy-Connection: Keep-Alive\n",true]
["a%20b~%C3%A9","a+ %zz",true,null,true]
["Couldn't connect to server","Unknown error","Invalid multi handle","Unknown share option",["version_number","age","features","feature_list","ssl_version_number","version","host","ssl_version","libz_version","protocols","ares","ares_num","libidn","iconv_ver_num","libssh_version","brotli_ver_num","brotli_version"]]
ValueError: curl_setopt(): Argument #2 ($option) is not a valid cURL option
TypeError: curl_setopt_array(): The CURLOPT_HTTPHEADER option must have an array value
ValueError: curl_setopt(): cURL option must not contain any null bytes
ValueError: curl_setopt(): The provided file handle must be writable
TypeError: curl_setopt(): Argument #3 ($value) must be a valid callback for option CURLOPT_READFUNCTION, function "none" not found or invalid function name
