--TEST--
Files give way only when asked to, and hook_flags is obeyed
--FILE--
<?php
// 1 if another coroutine has run during the call.
function gives_way(callable $call): int {
    $has_run = 0;
    Swoole\Event::defer(function () use (&$has_run) { $has_run = 1; });
    $call();
    $result = $has_run;
    Co::sleep(0);
    return $result;
}
function report(string $label): void {
    $file = __DIR__ . '/data';
    [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    stream_set_timeout($near, 0, 1000);
    $calls = [
        'files' => function () use ($file) {
            file_put_contents($file, str_repeat('x', 200000));
            fsync(fopen($file, 'a'));
            copy($file, "$file.2") && file("$file.2") && scandir(__DIR__) && glob("$file*") && unlink("$file.2");
        },
        'System' => fn () => Co\System::readFile($file),
        'sleep' => fn () => usleep(100),
        'socket' => fn () => fread($near, 1),
        'select' => function () use ($near) { $read = [$near]; stream_select($read, $none, $none, 0, 100); },
        'process' => function () {
            $child = proc_open(['cat'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
            fwrite($pipes[0], "x\n");
            fgets($pipes[1]);
            proc_close($child);
        },
    ];
    // A child may be done before anything has to wait for it.
    if ((Swoole\Runtime::getHookFlags() & SWOOLE_HOOK_PROC) !== 0) unset($calls['process']);
    echo $label, ': ', implode(' ', array_keys(array_filter(array_map(gives_way(...), $calls)))), "\n";
}
report('default');
Co\run(fn () => report('run'));
report('after it');
Co::set(['hook_flags' => 0]);
Co\run(fn () => report('none'));
Swoole\Runtime::enableCoroutine(SWOOLE_HOOK_FILE | SWOOLE_HOOK_UNIX);
report('two');
Swoole\Runtime::setHookFlags(SWOOLE_HOOK_SLEEP);
report('one');

// A lock is waited for whatever the flags are.
flock($writer = fopen(__DIR__ . '/data', 'w'), LOCK_EX);
Swoole\Event::defer(fn () => fwrite($writer, "whole\n") && fclose($writer));
echo Co\System::readFile(__DIR__ . '/data', LOCK_EX);
--EXPECT--
default: System sleep socket select
run: files System sleep socket select
after it: System sleep socket select
none: System
two: files System socket
one: System sleep
whole
