--TEST--
Blocked writers take turns, and neither loses or mixes a byte
--FILE--
<?php
[$a, $b] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);

Co\run(function () use ($a, $b) {
    foreach (['x', 'y', 'z'] as $letter) go(fn () => print(fwrite($a, str_repeat($letter, 1 << 20) . "\n") . "\n"));
    for ($i = 0, $letters = []; $i < 3; $i++) $letters[] = count_chars(rtrim(fgets($b)), 3);
    sort($letters);
    echo implode(',', $letters), "\n";
});
--EXPECT--
1048577
1048577
1048577
x,y,z
