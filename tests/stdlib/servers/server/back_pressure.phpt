--TEST--
Clients that stop reading hold up neither memory nor others
--FILE--
<?php
require "harness.inc";
$code = <<<'PHP'
    ini_set('memory_limit', '64M');
    $server->on('Request', function ($request, $response) use ($server) {
        static $streams = 0;
        if ($request->server['request_uri'] === '/') return $response->end("$streams " . (memory_get_peak_usage() < 16 << 20 ? 'small' : 'large'));
        if ($request->server['request_uri'] === '/page') return $response->end(str_repeat('x', $request->get['size']));
        if ($request->server['request_uri'] === '/hold') {
            $response->end('held');
            return sleep(600);
        }
        for ($streams++; $response->write(str_repeat('x', 50_000)););
        $streams--;
    });
    PHP;
$served = new Served($code);
$pipelining = $served->connect(str_repeat(request('/page?size=100000'), 1000));
$streaming = $served->connect(request('/endless'));
echo strtok(head_from($streaming), "\r"), "\n", $served->get('/'), "\n";
fclose($streaming);
wait_until(fn() => $served->get('/') === '0 small');
for ($size = $count = 0; $count < 1000; $count++) $size += strlen(body_from($pipelining));
echo $size, "\n";

// Together, these would pass the memory limit.
$stalled = array_map(fn() => $served->connect(request('/page?size=12000000')), range(1, 12));
array_map(fn($socket) => @head_from($socket), $stalled);
echo $served->get('/'), "\n", $served->line();

// So would these.
$served = new Served($code);
$upload = request('/hold', "Content-Length: 2000000\r\n", 'PUT') . str_repeat('x', 2_000_000);
echo implode(' ', array_unique(array_map(fn() => body_from($served->connect($upload)), range(1, 40)))), "\n";
echo $served->get('/'), "\n", $served->line();

$served = new Served($code, ['send_timeout' => 0.1]);
head_from($streaming = $served->connect(request('/endless')));
wait_until(fn() => $served->get('/') === '0 small');
--EXPECTF--
HTTP/1.1 200 OK
1 small
100000000
0 large
WARNING Closed %d slow connections to stay within memory_limit
held 503
0 large
WARNING Refused a request to stay within memory_limit
