<?php
// A server in a process of its own, and plain clients for it. Its handlers get a Swoole\Http\Response.

final class Served {
    public readonly int $port;
    public readonly int $pid;
    private $process;
    private array $pipes = [];

    // `$code` gets `$server`, which is then started.
    public function __construct(string $code, array $settings = [], string $class = 'Swoole\Http\Server', string $type = 'SWOOLE_SOCK_TCP') {
        $settings = var_export($settings, true);
        $script = "\$server = new $class('127.0.0.1', 0, SWOOLE_BASE, $type); \$server->set($settings);\n$code\n" .
                  'echo $server->port, "\n"; $server->start(); echo "returned\n";';
        $mode = array_filter(explode("\0", file_get_contents('/proc/self/cmdline')), fn($word) => str_starts_with($word, '--jit='));
        $this->process = proc_open([getenv('TEST_PHP_EXECUTABLE') ?: PHP_BINARY, ...$mode, '-r', $script], [1 => ['pipe', 'w'], 2 => ['redirect', 1]], $this->pipes);
        $this->pid = proc_get_status($this->process)['pid'];
        $this->port = (int) ($line = $this->line()) ?: throw new Exception($line . $this->rest());
    }

    public function __destruct() {
        if ($this->process === null) return;
        $this->signal(9);
        proc_close($this->process);
    }

    public function signal(int $number): void { proc_terminate($this->process, $number); }

    // Of its output and log, without the time and the pid.
    public function line(): string {
        [$readable, $none] = [[$this->pipes[1]], null];
        if (!stream_select($readable, $none, $none, 60)) throw new Exception('The server says nothing');
        return preg_replace('/^\[[^]]* #\d+\] /', '', (string) fgets($this->pipes[1]));
    }

    public function rest(): string {
        for ($text = ''; ($line = $this->line()) !== ''; $text .= $line);
        $status = proc_close($this->process);
        $this->process = null;
        return $text . "status $status\n";
    }

    public function stop(): string {
        $this->signal(15);
        return $this->rest();
    }

    public function connect(string $bytes = '') {
        $socket = stream_socket_client("tcp://127.0.0.1:$this->port");
        stream_set_timeout($socket, 60);
        fwrite($socket, $bytes);
        return $socket;
    }

    // All that comes back until the server closes the connection.
    public function exchange(string $bytes): string { return shown(stream_get_contents($this->connect($bytes))); }

    public function get(string $path): string { return body_from($this->connect(request($path))); }

    // "URL" stands for the server's.
    public function run(string $command): string {
        return (string) shell_exec('exec 2>&1; ' . str_replace('URL', "127.0.0.1:$this->port", $command));
    }

    public function curl(string $arguments): string { return shown($this->run("curl -gsS -m 60 --noproxy '*' $arguments")); }

    public function node(string $code): string {
        file_put_contents('client.js', str_replace('URL', "127.0.0.1:$this->port", $code));
        return $this->run('NODE_PATH=/usr/share/nodejs timeout 60 node client.js');
    }
}

function request(string $path, string $fields = '', string $method = 'GET'): string {
    return "$method $path HTTP/1.1\r\nHost: test\r\n$fields\r\n";
}

function shown(string $message): string {
    return str_replace("\r\n", "\n", preg_replace('/^Date: \w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT\r\n/m', '', $message));
}

function head_from($socket): string { return (string) stream_get_line($socket, 65536, "\r\n\r\n"); }

// Of the next response, after its status unless that is 200.
function body_from($socket): string {
    if (!preg_match('/^HTTP.1.1 (\d+).*Content-Length: (\d+)/s', @head_from($socket), $match)) return 'no response';
    return ($match[1] === '200' ? '' : $match[1]) . ($match[2] ? stream_get_contents($socket, $match[2]) : '');
}

function wait_until(callable $holds): void {
    for ($deadline = time() + 60; !$holds(); usleep(5000)) {
        if (time() > $deadline) throw new Exception('It never came to hold');
    }
}
