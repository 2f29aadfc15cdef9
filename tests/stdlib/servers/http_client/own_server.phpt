--TEST--
Many clients at once against minphp's own server
--FILE--
<?php
$server = new Co\Http\Server('127.0.0.1', 0);
$together = new Co\WaitGroup(50);
$server->handle('/meet', function ($request, $response) use ($together) {
    $together->done();
    $together->wait();
    $response->end($request->get['n']);
});
$server->handle('/form', function ($request, $response) {
    $response->cookie('seen', 'a b;c');
    $response->write(json_encode([$request->post, $request->cookie]));
    $response->end($request->files['file']['name'] . file_get_contents($request->files['file']['tmp_name']));
});
$server->handle('/socket', function ($request, $socket) {
    $socket->upgrade();
    $socket->push(strtoupper($socket->recv()->data));
    echo $socket->recv()->code, "\n";
});
go(fn () => $server->start());

$group = new Minphp\TaskGroup();
for ($n = 0; $n < 50; $n++) {
    $group->go(function () use ($server, $n) {
        $client = new Co\Http\Client('localhost', $server->port);
        return $client->get("/meet?n=$n") ? (int) $client->body : $client->errMsg;
    });
}
var_dump($group->wait() === range(0, 49));

$client = new Co\Http\Client('127.0.0.1', $server->port);
for ($round = 0; $round < 2; $round++) {
    $client->addData(' content', 'file', filename: 'a.txt');
    $client->post('/form', ['list' => [1, 2]]);
    echo $client->body, "\n";
}
$client->upgrade('/socket');
$client->push('hello');
echo $client->recv()->data, "\n";
$client->close();
$server->shutdown();
--EXPECTF--
bool(true)
[{"list":["1","2"]},null]a.txt content
[{"list":["1","2"]},{"seen":"a b;c"}]a.txt content
HELLO
1000
