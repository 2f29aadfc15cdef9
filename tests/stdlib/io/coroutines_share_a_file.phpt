--TEST--
Coroutines can write to one file at once, and wait for its lock
--FILE--
<?php
$log = fopen('log', 'a');
Co\run(function () use ($log) {
    foreach (['a', 'b', 'c'] as $letter) {
        go(function () use ($log, $letter) {
            for ($i = 0; $i < 3; $i++) fwrite($log, str_repeat($letter, 200000) . "\n");
        });
    }
});
echo implode(' ', array_map(fn ($line) => strlen(count_chars($line, 3)), file('log'))), "\n";

Co\run(function () use ($log) {
    $other = fopen('log', 'r');
    flock($log, LOCK_EX);
    go(function () use ($other) {
        var_dump(flock($other, LOCK_SH | LOCK_NB, $busy), $busy, flock($other, LOCK_SH));
    });
    echo "unlocking\n";
    flock($log, LOCK_UN);
});
--EXPECT--
2 2 2 2 2 2 2 2 2
unlocking
bool(false)
int(1)
bool(true)
