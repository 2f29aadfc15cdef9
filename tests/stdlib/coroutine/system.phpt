--TEST--
System::exec and name look-ups park only their coroutine
--FILE--
<?php
go(function () { echo json_encode(Co\System::exec('until [ -e ready ]; do sleep 0.01; done; echo out; echo err >&2; exit 3', true)), "\n"; });
echo "meanwhile\n";
file_put_contents("ready", "");
Swoole\Event::wait();
echo Co\System::gethostbyname('localhost'), "\n";
--EXPECT--
meanwhile
{"code":3,"signal":0,"output":"out\nerr\n"}
127.0.0.1
