--TEST--
A wait for a child parks only its coroutine
--FILE--
<?php
[$own_end, $childs_end] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$child = pcntl_fork();
if ($child === 0) pcntl_exec('/bin/sh', ['-c', 'exit ' . fread($childs_end, 1)]);
Co\run(function () use ($child, $own_end) {
    go(function () use ($child) {
        pcntl_waitpid($child, $status);
        echo 'the child gave ', pcntl_wexitstatus($status), "\n";
    });
    usleep(1000);
    echo "another runs\n";
    fwrite($own_end, '5');
});
--EXPECT--
another runs
the child gave 5
