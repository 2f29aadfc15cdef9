--TEST--
stream_select keeps keys, counts buffered data and times out
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

[$a, $b] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$none = null;
$read = ['a' => $a, 'b' => $b];
show(stream_select($read, $none, $none, 0, 1000), $read);
fwrite($a, "one\ntwo\n");
for ($i = 0; $i < 2; $i++) {
    $read = ['a' => $a, 'b' => $b];
    show(stream_select($read, $none, $none, 5), array_keys($read), fgets($b));
}
$write = [7 => $a];
show(stream_select($none, $write, $none, null), array_keys($write));
--EXPECT--
[0,[]]
[1,["b"],"one\n"]
[1,["b"],"two\n"]
[1,[7]]
