<?php
// Three ways to put a time limit on a request, tried on a server that waits for as long as it is asked to.

use Swoole\Coroutine\Channel;
use Swoole\Coroutine\TimeoutException;

use function Minphp\{deadline, select};

/** @param resource $listener */
function serve_slowly(mixed $listener): void
{
    while ($client = stream_socket_accept($listener, -1)) {
        go(function () use ($client): void {
            $delay = (float) fgets($client);
            Co::sleep($delay);
            @fwrite($client, "an answer after $delay s\n");
        });
    }
}

function ask(string $address, float $delay, int $patience_microseconds = 5_000_000): string
{
    $socket = stream_socket_client($address, timeout: 5) or throw new RuntimeException("Cannot reach $address");
    stream_set_timeout($socket, 0, $patience_microseconds);
    fwrite($socket, "$delay\n");
    return rtrim(fgets($socket) ?: 'no answer');
}

$listener = stream_socket_server('tcp://127.0.0.1:0');
$address = 'tcp://' . stream_socket_get_name($listener, false);
go(serve_slowly(...), $listener);

// On each read of one stream.
echo 'stream time-out: ', ask($address, 3, 50_000), "\n";

// Around any code, however many steps it takes.
try {
    deadline(0.05, fn(): array => [ask($address, 0.01), ask($address, 3)]);
} catch (TimeoutException $late) {
    echo 'deadline: ', $late->getMessage(), "\n";
}

// On whichever of several answers comes first.
$answers = ['far' => new Channel(), 'near' => new Channel()];
go(fn(): bool => $answers['far']->push(ask($address, 3)));
go(fn(): bool => $answers['near']->push(ask($address, 0.01)));
[$server, $answer] = select($answers, timeout: 2) ?? ['no', 'no answer'];
echo "select: the $server server gave $answer\n";

exit;  // Ends the server and the requests that are still waiting.
