--TEST--
require_once waits for a file that another coroutine is running, unless that would never end
--FILE--
<?php
function file_of(string $name, string $code): string {
    file_put_contents($path = __DIR__ . "/$name.php", "<?php $code");
    return $path;
}
function together(callable ...$bodies): void {
    foreach ($bodies as $body) go($body);
    Swoole\Event::wait();
    echo "\n";
}

$slow = file_of('slow', 'Co::sleep(0.001); echo "declared ";');
together(fn () => require $slow, fn () => print(require_once $slow), fn () => print(include_once $slow));

// What the file has started is within it, even by way of a coroutine that has ended, or of a file that has.
$starter = file_of('starter', 'go(fn () => Swoole\Timer::after(1, fn () => go($handler)));');
$server = file_of('server', '
    $done = new Co\Channel();
    $handler = fn () => $done->push(require_once __FILE__);
    require __DIR__ . "/starter.php";
    echo "served ", $done->pop();');
together(fn () => require_once $server, fn () => (require_once $server) && print(' outsider'));

$first = file_of('first', 'Co::sleep(0); require_once __DIR__ . "/second.php"; echo "first ";');
$second = file_of('second', 'Co::sleep(0); require_once __DIR__ . "/first.php"; echo "second ";');
together(fn () => require_once $first, fn () => require_once $second);

$loading = file_of('loading', 'Co::sleep(0); echo "file ", (int) class_exists("Late");');
spl_autoload_register(function () use ($loading) { require_once $loading; echo ' loader'; });
together(fn () => require_once $loading, fn () => class_exists('Late'));

$failing = file_of('failing', 'Co::sleep(0); throw new Exception("thrown ");');
together(function () use ($failing) {
    try { require_once $failing; } catch (Exception $error) { echo $error->getMessage(); }
}, fn () => print(require_once $failing));

$endless = file_of('endless', 'Co::sleep(1000);');
$runner = go(function () use ($endless) {
    try { require_once $endless; } catch (Exception) { echo 'cancelled '; }
});
together(fn () => print(require_once $endless), fn () => Co::cancel($runner, true));
--EXPECT--
declared 11
served 1 outsider
second first 
file 0 loader
thrown 1
cancelled 1
