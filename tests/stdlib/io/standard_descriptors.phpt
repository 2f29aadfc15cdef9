--TEST--
Output is neither lost, torn nor sent astray when a standard descriptor is closed, full or broken
--FILE--
<?php
function start(string $code, &$pipes, string $redirection = '') {
    $command = 'exec ' . escapeshellarg(getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY) . ' -r ' . escapeshellarg($code) . " $redirection";
    return proc_open($command, [1 => ['pipe', 'w'], 2 => ['pipe', 'w']], $pipes, __DIR__);
}
function files(string ...$names): string {
    return json_encode(array_map(fn ($name) => file_get_contents(__DIR__ . "/$name"), $names)) . "\n";
}

proc_close(start('$a = fopen("a", "w"); $b = fopen("b", "w"); error_log("x"); echo "y";', $pipes, '<&- >&- 2>&-'));
echo files('a', 'b');

proc_close(start('fclose(STDOUT); file_put_contents("a", "data"); $log = fopen("b", "w"); echo "logged";
    $log = null; echo "the end"; file_put_contents("a", "too late");', $pipes));
echo files('a', 'b');

foreach (['echo "short\n";', 'error_log("short");', 'fwrite(fopen("php://stdout", "w"), "short\n");'] as $other) {
    $child = start("go(fn () => fwrite(STDOUT, str_repeat('a', 400000) . PHP_EOL)); mkdir('full'); $other", $pipes, '2>&1');
    while (!@rmdir(__DIR__ . '/full')) usleep(1000);
    echo implode(' ', array_map('strlen', explode("\n", stream_get_contents($pipes[1])))), "\n";
    proc_close($child);
}

// The first echo is still in the buffer when the script ends.
$child = start('while (!@rmdir("gone")) usleep(1000); echo "unread";
    register_shutdown_function(fn () => print("a") && flush());
    register_shutdown_function(fn () => file_put_contents("a", "tidied"));', $pipes);
fclose($pipes[1]);
mkdir(__DIR__ . '/gone');
echo proc_close($child), ' ', files('a');
--EXPECT--
["",""]
["data","logged"]
400000 5 0
400000 5 0
400000 5 0
255 ["tidied"]
