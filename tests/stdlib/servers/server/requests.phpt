--TEST--
A request's query, fields, cookies, form and uploads reach the script
--FILE--
<?php
require "harness.inc";
$served = new Served(<<<'PHP'
    $server->on('Request', function ($request, $response) {
        $uri = $request->server['request_uri'];
        if ($uri === '/body') return $response->end(md5($request->rawContent()) . "\n");
        foreach ($request->files['f'] ?? [] as $index => $file) {
            $request->files['f'][$index]['tmp_name'] = $file['error'] ? '' : file_get_contents($file['tmp_name']);
        }
        if ($uri === '/keep') {
            $path = $request->files['kept']['tmp_name'];
            return $response->end(json_encode([move_uploaded_file('harness.inc', 'x'), move_uploaded_file($path, 'kept'), is_uploaded_file($path)]));
        }
        $shown = $uri === '/form' ? [$request->post, $request->files] : $request;
        $response->end(json_encode($shown, JSON_UNESCAPED_SLASHES) . "\n");
    });
    PHP, ['upload_tmp_dir' => 'uploads']);
mkdir('uploads');
echo $served->curl("-A '' -H 'X-Twice: 1' -H 'x-twice: 2' -b 'a=x%20y+z; a=later; b%41=' 'URL/a%20b+?x=1+2&y[]=3&y[k]=%26'");
echo body_from($served->connect("DELETE http://test?q HTTP/1.0\r\n\r\n"));
echo $served->curl("-d 'a=1&b[]=2' URL/form");
file_put_contents('up.txt', "one\r\n--two");
echo $served->curl("-F 'a[b]=1' -F 'f[]=@up.txt;filename=../x.txt' -F 'f[]=@/dev/null;filename=' URL/form");
echo $served->curl("-F kept=@up.txt URL/keep"), json_encode(file_get_contents('kept')), "\n";
wait_until(fn() => !glob('uploads/*'));

file_put_contents('large', random_bytes(1_500_000));
foreach (['', "-H 'Transfer-Encoding: chunked'"] as $framing) {
    var_dump($served->curl("-H 'Content-Type: a/b' $framing --data-binary @large URL/body") === md5_file('large') . "\n");
}
$socket = $served->connect(request('/body', "Expect: 100-continue\r\nContent-Length: 1\r\n", 'PUT'));
echo head_from($socket), "\n";
fwrite($socket, 'a');
echo body_from($socket), $served->stop();
--EXPECTF--
{"fd":1,"header":{"host":"127.0.0.1:%d","accept":"*/*","x-twice":"1, 2"},"server":{"query_string":"x=1+2&y[]=3&y[k]=%26","request_method":"GET","request_uri":"/a%20b+","path_info":"/a b+","request_time":%d,"request_time_float":%f,"server_protocol":"HTTP/1.1","server_port":%d,"remote_port":%d,"remote_addr":"127.0.0.1","master_time":%d},"cookie":{"a":"x y+z","b%41":""},"get":{"x":"1 2","y":{"0":"3","k":"&"}},"files":null,"post":null}
{"fd":2,"header":[],"server":{"query_string":"q","request_method":"DELETE","request_uri":"/",%s"HTTP/1.0",%s},"cookie":null,"get":{"q":""},"files":null,"post":null}
[{"a":"1","b":["2"]},null]
[{"a":{"b":"1"}},{"f":[{"name":"x.txt","type":"text/plain","tmp_name":"one\r\n--two","error":0,"size":10},{"name":"","type":"","tmp_name":"","error":4,"size":0}]}]
[false,true,false]"one\r\n--two"
bool(true)
bool(true)
HTTP/1.1 100 Continue
0cc175b9c0f1b6a831c399e269772661
returned
status 0
