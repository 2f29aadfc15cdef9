--TEST--
A server that is set up wrongly says so
--FILE--
<?php
function attempt(callable $action): void {
    try {
        $action();
    } catch (Throwable $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}
$server = new Swoole\Http\Server('127.0.0.1');
attempt(fn() => new Swoole\Server('127.0.0.1', $server->port));
attempt(fn() => $server->set(['worker_number' => 2]));
attempt(fn() => $server->set(['worker_num' => 0]));
attempt(fn() => $server->on('Reqest', 'time'));
attempt($server->start(...));
$server->on('Request', 'time');
$server->set(['ssl_cert_file' => 'cert.pem']);
attempt($server->start(...));
$server->set(['task_worker_num' => 1]);
attempt($server->start(...));
unset($server->manager_pid);
var_dump($server->getManagerPid(), $server->send(1, 'x'), (new Swoole\Http\Response())->isWritable());
--EXPECTF--
Swoole\Exception: failed to listen server port[127.0.0.1:%d], Error: Address already in use[98]
ValueError: Swoole\Server::set(): Argument #1 ($settings) has the option "worker_number", which is not supported
ValueError: Swoole\Server::set(): Argument #1 ($settings) has the option "worker_num", which must be an integer from 1 to 1000
ValueError: Swoole\Server::on(): Argument #1 ($event_name) must be a supported event, "Reqest" given
Swoole\Exception: The server cannot start: it needs a handler for the Request event
Swoole\Exception: The server cannot start: it has ssl_ options, but SSL is off
Swoole\Exception: The server cannot start: it needs a handler for the Task event

Warning: Swoole\Server::send(): server is not running in %s
int(0)
bool(false)
bool(false)
