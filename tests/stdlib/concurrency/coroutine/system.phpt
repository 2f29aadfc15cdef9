--TEST--
System::exec and name look-ups park only their coroutine
--FILE--
<?php
$gate = tempnam(sys_get_temp_dir(), 'gate');
$command = 'while [ -e ' . escapeshellarg($gate) . ' ]; do sleep 0.01; done; echo out; echo err >&2; exit 3';
go(function () use ($command) { echo json_encode(Co\System::exec($command, true)), "\n"; });
echo "meanwhile\n";
unlink($gate);
Swoole\Event::wait();
echo Co\System::gethostbyname('localhost'), "\n";
--EXPECT--
meanwhile
{"code":3,"signal":0,"output":"out\nerr\n"}
127.0.0.1
