--TEST--
IP addresses as text, bytes and numbers
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

show(ip2long('192.0.2.255'), ip2long('1.2.3'), long2ip(-2), bin2hex(inet_pton('::1')), inet_pton('x'));
show(inet_ntop(inet_pton('2001:db8:0:0::1')), inet_ntop('abc'), gethostbyname('127.0.0.1'), gethostbynamel('127.0.0.1'));
--EXPECT--
[3221226239,false,"255.255.255.254","00000000000000000000000000000001",false]
["2001:db8::1",false,"127.0.0.1",["127.0.0.1"]]
