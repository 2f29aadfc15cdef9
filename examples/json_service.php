<?php
// A JSON service for notes, on MySQL through a pool of connections.
//
//   MYSQL_PASSWORD=root minphp examples/json_service.php [PORT]
//   curl -d '{"text": "Buy milk"}' -H 'Content-Type: application/json' http://127.0.0.1:9501/notes
//
// It also answers GET /notes, GET /notes/ID and DELETE /notes/ID. MYSQL_HOST, MYSQL_PORT, MYSQL_USER and MYSQL_DATABASE
// say where the database is.

use Swoole\Coroutine\{Channel, MySQL};
use Swoole\Http\{Request, Response, Server};

// Its code is the status, and its message is for the client.
final class Refusal extends Exception {}

final class Pool
{
    private Channel $idle;

    public function __construct(private array $settings, int $size)
    {
        $this->idle = new Channel($size);
        // Each connects when it is first used, and again if it has lost the server.
        for ($i = 0; $i < $size; $i++) $this->idle->push(new MySQL());
    }

    // Gives the rows. While all connections are busy, callers wait their turn.
    public function query(string $sql, mixed ...$values): array
    {
        $db = $this->idle->pop(timeout: 5) ?: throw new Refusal('The service is too busy', 503);
        try {
            $statement = $db->connected || $db->connect($this->settings) ? $db->prepare($sql, timeout: 5) : false;
            $rows = $statement ? $statement->execute($values, timeout: 5) : false;
            if ($rows !== false) return $rows === true ? [] : $rows;
            error_log($db->error);
            throw new Refusal('The database has failed', 503);
        } finally {
            $this->idle->push($db);
        }
    }
}

function add_note(Pool $pool, Request $request): array
{
    $text = json_decode($request->getContent(), true)['text'] ?? null;
    if (!is_string($text) || strlen($text) > 10_000) throw new Refusal('Send {"text": "..."}, of 10,000 bytes at most', 400);
    $note = ['id' => bin2hex(random_bytes(8)), 'text' => $text];
    $pool->query('INSERT INTO notes (id, text) VALUES (?, ?)', $note['id'], $note['text']);
    return $note;
}

function find_note(Pool $pool, string $id): array
{
    return $pool->query('SELECT id, text FROM notes WHERE id = ?', $id)[0] ?? throw new Refusal('No such note', 404);
}

function remove_note(Pool $pool, string $id): array
{
    $note = find_note($pool, $id);
    $pool->query('DELETE FROM notes WHERE id = ?', $id);
    return $note;
}

// The status and the body.
function answer(Pool $pool, Request $request): array
{
    if (!preg_match('~^/notes(?:/(\w+))?$~D', $request->server['request_uri'], $path)) throw new Refusal('No such path', 404);
    return match ([$request->getMethod(), isset($path[1])]) {
        ['GET', false] => [200, $pool->query('SELECT id, text FROM notes ORDER BY position DESC LIMIT 100')],
        ['POST', false] => [201, add_note($pool, $request)],
        ['GET', true] => [200, find_note($pool, $path[1])],
        ['DELETE', true] => [200, remove_note($pool, $path[1])],
        default => throw new Refusal('No such method', 405),
    };
}

$pool = new Pool([
    'host' => getenv('MYSQL_HOST') ?: '127.0.0.1',
    'port' => (int) getenv('MYSQL_PORT'),
    'user' => getenv('MYSQL_USER') ?: 'root',
    'password' => (string) getenv('MYSQL_PASSWORD'),
    'database' => getenv('MYSQL_DATABASE') ?: 'test',
], size: 16);
$pool->query('CREATE TABLE IF NOT EXISTS notes (position SERIAL, id CHAR(16) NOT NULL UNIQUE, text TEXT NOT NULL) CHARSET utf8mb4');

$server = new Server('127.0.0.1', (int) ($argv[1] ?? 9501));
$server->on('Request', function (Request $request, Response $response) use ($pool): void {
    try {
        [$status, $body] = answer($pool, $request);
    } catch (Refusal $refusal) {
        [$status, $body] = [$refusal->getCode(), ['error' => $refusal->getMessage()]];
    }
    $response->status($status);
    $response->header('Content-Type', 'application/json');
    $response->end(json_encode($body, JSON_UNESCAPED_UNICODE) . "\n");
});
echo "Listening on 127.0.0.1:$server->port\n";
$server->start();
