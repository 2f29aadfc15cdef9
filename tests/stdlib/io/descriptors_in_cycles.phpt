--TEST--
Cycles are collected before a descriptor is refused, and time zones need none
--FILE--
<?php
if ($argc === 1) {
    passthru('ulimit -n 64 && exec ' . escapeshellarg(getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY) . ' ' . escapeshellarg(__FILE__) . ' limited');
    exit;
}
// Leaves every free descriptor in a cycle that is garbage once the result has been dropped.
function take_all(int $most = 1000): object {
    $holder = new stdClass();
    $holder->self = $holder;
    while ($most-- > 0 && $file = @fopen(__FILE__, 'r')) $holder->files[] = $file;
    return $holder;
}
file_put_contents($included = __DIR__ . '/included.php', '<?php return true;');
glob('none');
$listener = stream_socket_server('tcp://127.0.0.1:0');
$address = 'tcp://' . stream_socket_get_name($listener, false);
$uses = [
    fn () => file_get_contents(__FILE__), fn () => scandir(__DIR__), fn () => glob(__DIR__ . '/*'),
    fn () => new DirectoryIterator(__DIR__), fn () => include $included, fn () => tmpfile(),
    fn () => tempnam(__DIR__, ''), fn () => fopen('php://stdout', 'w'), fn () => stream_socket_client($address),
    fn () => stream_socket_accept($listener), fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0),
    fn () => new Co\Socket(AF_INET, SOCK_STREAM), fn () => exec('echo 1'),
    fn () => proc_open(['true'], [['null'], ['socket'], STDERR], $pipes),
];
// UndefinedBehaviorSanitizer needs a pipe when it first meets a C++ class, so it meets them now.
foreach ($uses as $use) $use();
exec('sleep 0.05');
go(fn () => null);
@fopen('none', 'r');
$epoch_in = fn ($zone) => new DateTime('@0')->setTimezone(new DateTimeZone($zone))->format('c');
array_map($epoch_in, ['+01:00', 'Europe/Paris']);
take_all(1);
gc_collect_cycles();
foreach ($uses as $use) {
    take_all();
    echo (int) (bool) $use();
}
$held = take_all();
echo "\n", $epoch_in('Asia/Tokyo'), "\n";
unset($held->files);
--EXPECT--
11111111111111
1970-01-01T09:00:00+09:00
