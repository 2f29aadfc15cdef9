--TEST--
A read that is refused, cancelled or closed under its feet loses no byte
--FILE--
<?php
[$a, $b] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);

Co\run(function () use ($a, $b) {
    fwrite($a, 'begun ');
    $reader = go(fn () => var_dump(fgets($b)));
    try { fread($b, 1); } catch (Error $e) { echo $e->getMessage(), "\n"; }
    Co::cancel($reader);
    usleep(1000);

    $reader = go(function () use ($b) {
        try { fgets($b); } catch (Exception) { echo "thrown out\n"; }
        usleep(2000);
    });
    Co::cancel($reader, true);
    usleep(1000);
    fwrite($a, "and ended\n");
    echo fgets($b);

    go(fn () => var_dump(fread($b, 1)));
    fclose($b);
});
--EXPECT--
fread(): Another coroutine is already reading from this stream
bool(false)
thrown out
begun and ended
bool(false)
