--TEST--
A child reaches its parent's context, which is freed when that coroutine ends
--FILE--
<?php
class Connection { function __destruct() { usleep(1000); echo "closed\n"; } }
go(function () {
    Co::getContext()['user'] = 'guest';
    Co::getContext()['db'] = new Connection();
    go(function () { echo Co::getContext(Co::getPcid())['user'], ' ', count(Co::getContext()), "\n"; });
});
Swoole\Event::wait();
var_dump(Co::getContext());
--EXPECT--
guest 0
closed
NULL
