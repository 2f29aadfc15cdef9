--TEST--
A signal that ends the process lets the buffered output out first
--FILE--
<?php
function stop(string $code, int $signal, bool $reads = true): void {
    $child = proc_open([getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY, '-r', $code], [1 => ['pipe', 'w']], $pipes, __DIR__);
    while (!@rmdir(__DIR__ . '/ready')) usleep(1000);
    proc_terminate($child, $signal);
    if ($reads) echo stream_get_contents($pipes[1]), ' ';
    while (($status = proc_get_status($child))['running']) usleep(1000);
    echo $status['termsig'], "\n";
}
foreach ([SIGTERM, SIGHUP] as $signal) {
    stop('echo "one ", "two"; mkdir("ready"); password_hash("", PASSWORD_BCRYPT, ["cost" => 25]);', $signal);
}
// A reader that takes nothing does not keep it alive.
stop('$text = str_repeat("x", 1 << 20); mkdir("ready"); for (;;) echo $text;', SIGTERM, reads: false);
--EXPECT--
one two 15
one two 1
15
