--TEST--
The cache of stat() holds until the script waits
--FILE--
<?php
file_put_contents($file = __DIR__ . '/watched', '');
$child = proc_open('while read line; do printf x >> watched; echo; done', [['pipe', 'r'], ['pipe', 'w']], $pipes, __DIR__);
stream_set_blocking($pipes[1], false);
foreach ([fn () => null, fn () => usleep(1), fn () => go(fn () => null)] as $wait) {
    clearstatcache();
    $before = filesize($file);
    fwrite($pipes[0], "grow\n");
    while (fgets($pipes[1]) === false);
    $wait();
    echo filesize($file) - $before;
}
--EXPECT--
011
