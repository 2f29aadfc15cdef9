<?php
// A chat room in blocking style: each member has one coroutine that reads and one that writes.
// Usage: chat_server.php [PORT]; port 0 picks a free one. A member's first line is their name.

use Swoole\Coroutine\Channel;

const LONGEST_LINE = 4096;

final class Room
{
    /** @var array<int, Channel> */
    private array $outboxes = [];

    /** @param resource $socket */
    public function host(mixed $socket): void
    {
        stream_set_timeout($socket, 3600);
        $name = trim((string) @fgets($socket, LONGEST_LINE));
        if ($name === '') {
            return;
        }
        $outbox = new Channel(256);
        go(self::deliver(...), $outbox, $socket);
        $this->outboxes[Co::getCid()] = $outbox;
        $this->tell("* $name has joined\n");
        while (($line = @fgets($socket, LONGEST_LINE)) !== false) {
            $this->tell("$name: " . rtrim($line) . "\n");
        }
        unset($this->outboxes[Co::getCid()]);
        $outbox->close();
        $this->tell("* $name has left\n");
    }

    private function tell(string $message): void
    {
        foreach ($this->outboxes as $outbox) {
            // A member who has stopped reading is dropped, and does not hold up the room.
            $outbox->isFull() ? $outbox->close() : $outbox->push($message);
        }
    }

    /** @param resource $socket */
    private static function deliver(Channel $outbox, mixed $socket): void
    {
        do {
            $message = $outbox->pop();
        } while ($message !== false && @fwrite($socket, $message) !== false);
        stream_socket_shutdown($socket, STREAM_SHUT_RDWR);
    }
}

$listener = stream_socket_server('tcp://127.0.0.1:' . ($argv[1] ?? 9001)) or exit(1);
echo 'Listening on ', stream_socket_get_name($listener, false), "\n";

$room = new Room();
while (true) {
    $socket = @stream_socket_accept($listener, -1);
    if ($socket === false) {
        usleep(50_000);  // Out of descriptors: some member has to leave first.
    } else {
        go($room->host(...), $socket);
    }
    unset($socket);
}
