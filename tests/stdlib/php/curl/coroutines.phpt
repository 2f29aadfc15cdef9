--TEST--
A transfer parks only its coroutine, and its callbacks may do anything
--FILE--
<?php
require 'server.inc';
putenv('no_proxy=*');
// The server answers nobody until all have asked, so the requests must be under way together.
$listener = stream_socket_server('tcp://127.0.0.1:0');
$port = explode(':', stream_socket_get_name($listener, false))[1];
$answers = new chan(40);
for ($number = 0; $number < 40; ++$number) {
    go(function () use ($port, $answers, $number) {
        $handle = handle("http://127.0.0.1:$port");
        if ($number % 2) return $answers->push(curl_exec($handle));
        curl_multi_add_handle($multi = curl_multi_init(), $handle);
        run_all($multi);
        $answers->push(curl_multi_getcontent($handle));
    });
}
for ($peers = []; count($peers) < 40; fread(end($peers), 999)) $peers[] = stream_socket_accept($listener, 30);
foreach ($peers as $peer) fwrite($peer, "HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\nx");
echo implode(array_map(fn () => $answers->pop(), $peers)), "\n";

$silent = handle("http://127.0.0.1:$port");
Co::cancel(go(fn () => print(json_encode([curl_exec($silent), curl_errno($silent)]) . "\n")));
Co::sleep(0.001);

$url = start_server();
$multi = curl_multi_init();
curl_multi_add_handle($multi, $handle = handle($url, [CURLOPT_WRITEFUNCTION => fn ($handle, $bytes) => Fiber::suspend() ?? strlen($bytes)]));
$fiber = new Fiber(fn () => run_all($multi));
$fiber->start();
show(
    fn () => [curl_multi_exec($multi, $running), curl_multi_remove_handle($multi, $handle), curl_pause($handle, CURLPAUSE_CONT), curl_exec($handle)],
    fn () => [curl_setopt($handle, CURLOPT_POSTFIELDS, 'later'), curl_setopt($handle, CURLOPT_WRITEFUNCTION, null)],
    fn () => curl_setopt($handle, CURLOPT_HTTPHEADER, ["A: b\r\nC: d"]),
    fn () => curl_setopt($handle, CURLOPT_USERAGENT, "a\nb"),
);
unset($multi, $fiber);
curl_exec($handle);

$multi = curl_multi_init();
curl_multi_add_handle($multi, handle($url, [CURLOPT_HEADERFUNCTION => fn () => throw new Exception('only its own transfer ends')]));
curl_multi_add_handle($multi, $other = handle("$url/size?of=3"));
echo "\n";
show(fn () => run_all($multi), fn () => [run_all($multi), curl_multi_getcontent($other)]);
curl_exec(handle($url, [CURLOPT_WRITEFUNCTION => fn () => exit("exit\n")]));
echo "not reached\n";
--EXPECT--
xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
[false,42]
[8,8,93,false]
[true,true]
ValueError: curl_setopt(): The CURLOPT_HTTPHEADER option must have only one header in each item
ValueError: curl_setopt(): The CURLOPT_USERAGENT option must not contain a line break
POST / HTTP/1.1
Content-Length: 5
Content-Type: application/x-www-form-urlencoded
later
Exception: only its own transfer ends
[null,"xxx"]
exit
