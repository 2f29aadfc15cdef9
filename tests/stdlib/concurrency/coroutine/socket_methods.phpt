--TEST--
A Co\Socket peeks, moves lists of strings, and tells of its state
--FILE--
<?php
use Swoole\Coroutine\Socket;
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
$listener = new Socket(AF_INET, SOCK_STREAM);
$listener->bind('127.0.0.1');
$listener->listen();
$near = new Socket(AF_INET, SOCK_STREAM);
$near->connect('127.0.0.1', $listener->getsockname()['port']);
$far = $listener->accept();
show($near->getpeername() === $listener->getsockname(), $far->getpeername() === $near->getsockname(), $far->checkLiveness());
show($near->getOption(SOL_SOCKET, SO_KEEPALIVE), $near->setOption(SOL_SOCKET, SO_KEEPALIVE, 1), $near->getOption(SOL_SOCKET, SO_KEEPALIVE));

show($near->writeVector(['ab', 'cdef']), $far->readVector([1, 2]), $far->peek(2), $far->recvWithBuffer(2), $far->recvWithBuffer());
show($near->writeVectorAll(['gh', 'ijk']), $far->readVectorAll([4, 1]));

$reader = go(fn() => show($far->recv(), $far->errMsg));
show($far->getBoundCid(SWOOLE_EVENT_READ) === $reader, $far->getBoundCid(SWOOLE_EVENT_WRITE));
show($far->cancel(), $far->cancel());
show($near->shutdown(STREAM_SHUT_WR), $far->recv(), $far->checkLiveness(), $near->isClosed(), $near->close(), $near->isClosed());
--EXPECT--
[true,true,true]
[0,true,1]
[6,["a","bc"],"de","de","f"]
[5,["ghij","k"]]
[true,0]
[false,"Operation canceled"]
[true,false]
[true,"",false,false,true,true]
