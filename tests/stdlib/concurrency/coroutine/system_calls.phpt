--TEST--
Whole files, numeric addresses and signals through Co\System
--FILE--
<?php
use Swoole\Coroutine\System;
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
Co\run(function () {
    show(System::writeFile('note.txt', 'one'), Co::writeFile('note.txt', ' two', FILE_APPEND), System::readFile('note.txt'), Co::readFile('note.txt'));
    unlink('note.txt');
    show(@System::readFile('note.txt'), System::dnsLookup('127.0.0.1'), System::getaddrinfo('127.0.0.1'));
    $start = hrtime(true);
    show(System::sleep(0.01), hrtime(true) - $start >= 5_000_000, System::waitSignal(10, 0.001));
    go(fn() => show(System::waitSignal([10, 12])));
    exec('kill -s USR2 ' . getmypid());
});
--EXPECT--
[3,4,"one two","one two"]
[false,"127.0.0.1",["127.0.0.1"]]
[true,true,false]
[12]
