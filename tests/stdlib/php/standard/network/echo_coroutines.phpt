--TEST--
Several coroutines accept from one listener and serve clients at once
--FILE--
<?php
Co\run(function () {
    $server = stream_socket_server('tcp://127.0.0.1:0');
    for ($i = 0; $i < 3; $i++) {
        go(function () use ($server) {
            while ($peer = stream_socket_accept($server)) {
                go(function () use ($peer) {
                    while (($line = fgets($peer)) !== false) fwrite($peer, $line);
                });
                if (!is_resource($server)) break;
            }
        });
    }
    $results = new Swoole\Coroutine\Channel(50);
    for ($i = 0; $i < 50; $i++) {
        go(function () use ($server, $results, $i) {
            $client = stream_socket_client(stream_socket_get_name($server, false));
            for ($round = 0, $right = 0; $round < 10; $round++) {
                fwrite($client, "$i $round\n");
                $right += fgets($client) === "$i $round\n";
            }
            $results->push($right);
        });
    }
    for ($i = 0, $total = 0; $i < 50; $i++) $total += $results->pop();
    fclose($server);
    echo $total;
});
--EXPECT--
500
