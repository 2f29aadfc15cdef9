--TEST--
Callbacks, several transfers at once, and shares
--FILE--
<?php
require 'server.inc';
$url = start_server();
$seen = [];
$note = function (string $what, mixed $answer) use (&$seen): mixed {
    $seen[$what] = true;
    return $answer;
};
$pieces = ['oak ', 'ash', ''];
$handle = handle($url, [
    CURLOPT_UPLOAD => true, CURLOPT_INFILESIZE => 7, CURLOPT_HTTPHEADER => ['Expect:'], CURLOPT_NOPROGRESS => false, CURLOPT_VERBOSE => true,
    CURLOPT_PREREQFUNCTION => fn ($handle, $peer) => $note("to $peer", CURL_PREREQFUNC_OK),
    CURLOPT_READFUNCTION => function () use (&$pieces) { return array_shift($pieces); },
    CURLOPT_HEADERFUNCTION => fn ($handle, $line) => $note(trim($line), strlen($line)),
    CURLOPT_XFERINFOFUNCTION => fn ($handle, $down_total, $down, $up_total, $up) => $up === 7 ? $note('sent', 0) : 0,
    CURLOPT_DEBUGFUNCTION => fn ($handle, $type, $text) => $type === CURLINFO_DATA_OUT ? $note("out $text", 0) : 0,
]);
$failure = fn (CurlHandle $handle) => [curl_exec($handle), curl_errno($handle)];
show(
    function () use ($handle, &$seen) { return [curl_exec($handle), ksort($seen), array_keys($seen)]; },
    fn () => $failure(handle($url, [CURLOPT_WRITEFUNCTION => fn () => 1])),
    fn () => $failure(handle($url, [CURLOPT_NOPROGRESS => false, CURLOPT_PROGRESSFUNCTION => fn () => 1])),
    fn () => $failure(handle($url, [CURLOPT_PREREQFUNCTION => fn () => 'yes'])),
    fn () => $failure(handle($url, [CURLOPT_HEADERFUNCTION => fn () => throw new Exception('thrown')])),
    fn () => $failure(handle($url, [CURLOPT_WRITEFUNCTION => fn ($handle) => curl_reset($handle)])),
    fn () => $failure(handle($url, [CURLOPT_WRITEFUNCTION => fn ($own, $bytes) => curl_exec(handle("$url/size?of=2")) === 'xx' ? strlen($bytes) : 0])),
);

$multi = curl_multi_init();
curl_multi_setopt($multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, 1);
foreach (["$url/size?of=1", "$url/size?of=2", 'none://'] as $each) curl_multi_add_handle($multi, handle($each));
$handles = curl_multi_get_handles($multi);
run_all($multi);
for ($results = []; $message = curl_multi_info_read($multi, $left); ksort($results)) {
    $results[array_search($message['handle'], $handles, true)] = [$message['result'], curl_errno($message['handle']), curl_multi_getcontent($message['handle'])];
}
show(
    fn () => [$results, $left],
    fn () => [curl_multi_add_handle($multi, $handles[0]), curl_multi_errno($multi), $failure($handles[0])],
    fn () => [curl_multi_remove_handle($multi, $handles[0]), count(curl_multi_get_handles($multi)), curl_multi_close($multi), curl_multi_get_handles($multi)],
    fn () => [curl_multi_select($multi, 30), curl_exec($handles[1])],
    fn () => curl_multi_setopt($multi, 999, 1),
);

$got = null;
curl_multi_add_handle($multi, $paused = handle("$url/size?of=3", [CURLOPT_WRITEFUNCTION => function ($handle, $bytes) use (&$got) {
    if ($got === null) return [$got = '', CURL_WRITEFUNC_PAUSE][1];
    $got .= $bytes;
    return strlen($bytes);
}]));
while (curl_multi_exec($multi, $running) === CURLM_OK && $got === null) curl_multi_select($multi);
var_dump($got, curl_pause($paused, CURLPAUSE_CONT), $got);

$share = curl_share_init();
show(
    fn () => [curl_share_setopt($share, CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE), curl_share_errno($share), @curl_share_close($share)],
    fn () => [curl_exec(handle("$url/cookie", [CURLOPT_SHARE => $share])), curl_exec(handle($url, [CURLOPT_SHARE => $share]))],
    fn () => [$lasting = curl_share_init_persistent([CURL_LOCK_DATA_CONNECT, CURL_LOCK_DATA_DNS]), curl_exec(handle($url, [CURLOPT_SHARE => $lasting]))],
    fn () => curl_share_init_persistent([CURL_LOCK_DATA_COOKIE]),
);
--EXPECT--
["PUT / HTTP/1.1\nContent-Length: 7\noak ash",true,["","Connection: close","Content-Length: 40","Content-Type: text/plain","HTTP/1.1 200 OK","out ash","out oak ","sent","to 127.0.0.1"]]
[false,23]
[false,42]
TypeError: The CURLOPT_PREREQFUNCTION callback must return either CURL_PREREQFUNC_OK or CURL_PREREQFUNC_ABORT
Exception: thrown
Error: curl_reset(): Attempt to reset cURL handle from a callback
[true,0]
[[[0,0,"x"],[0,0,"xx"],[3,3,""]],0]
[7,7,[false,2]]
[0,2,null,[]]
[0,"xx"]
ValueError: curl_multi_setopt(): Argument #2 ($option) is not a valid cURL multi option
string(0) ""
int(0)
string(3) "xxx"
[true,0,null]
["","GET / HTTP/1.1\n"]
[{"options":[3,5]},"GET / HTTP/1.1\n"]
ValueError: curl_share_init_persistent(): Argument #1 ($share_options) must not contain CURL_LOCK_DATA_COOKIE because sharing cookies across PHP requests is unsafe
