<?php
// A framework's plumbing: a service container, events, middleware and immutable messages with named arguments.
declare(strict_types=1);

namespace Framework;

enum Method: string
{
    case Get = 'GET';
    case Post = 'POST';
}

final class Message
{
    /** @param array<string, string> $headers */
    public function __construct(
        public readonly Method $method = Method::Get,
        public readonly string $path = '/',
        public readonly array $headers = [],
        public readonly int $status = 200,
    ) {
    }

    public function withHeader(string $name, string $value): static
    {
        return new static($this->method, $this->path, [...$this->headers, strtolower($name) => $value], $this->status);
    }
}

final class Events
{
    /** @var array<string, list<callable>> */
    private array $listeners = [];

    public function on(string $name, callable $listener): static
    {
        $this->listeners[$name][] = $listener;
        return $this;
    }

    public function emit(string $name, mixed ...$arguments): void
    {
        foreach ($this->listeners[$name] ?? [] as $listener) {
            $listener(...$arguments);
        }
    }
}

final class Container
{
    /** @var array<class-string, object> */
    private array $shared = [];

    /** @param class-string $class */
    public function get(string $class): object
    {
        return $this->shared[$class] ??= new $class();
    }
}

final class Statistics
{
    public int $started = 0;
    public int $finished = 0;

    public function count(string $field, Message $message): void
    {
        $this->$field = $this->$field + count($message->headers);
    }
}

final class Users
{
    public function listAction(Message $request): Message
    {
        return new Message(path: $request->path, headers: $request->headers);
    }

    public function createAction(Message $request): Message
    {
        return new Message(status: array_key_exists('token', $request->headers) ? 201 : 403);
    }
}

function main(int $requests): void
{
    $container = new Container();
    $statistics = $container->get(Statistics::class);
    $events = (new Events())->on('request', [$statistics, 'count'])->on('response', $statistics->count(...));
    $routes = ['GET' => [Users::class, 'list'], 'POST' => [Users::class, 'create']];
    $handler = static function (Message $request) use ($container, $routes): Message {
        [$class, $action] = $routes[$request->method->value];
        return $container->get($class)->{$action . 'Action'}($request);
    };
    foreach (['Token', 'Trace', 'Locale'] as $header) {
        $handler = static fn (Message $request): Message => $handler($request->withHeader($header, $request->path));
    }
    $checksum = 0;
    for ($i = 0; $i < $requests; $i++) {
        $request = new Message(method: Method::from($i % 3 === 0 ? 'POST' : 'GET'), path: "/users/$i");
        $events->emit('request', 'started', $request);
        $response = $handler($request);
        $events->emit('response', 'finished', $response);
        $checksum += $response->status + strlen($response->path);
    }
    echo $checksum, ' ', $statistics->finished, "\n";
}

main(150_000 * (int) ($argv[1] ?? 1));
