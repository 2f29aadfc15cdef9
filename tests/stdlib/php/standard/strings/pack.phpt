--TEST--
pack and unpack agree on each kind of code
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function refused(callable $call) { try { $call(); } catch (Throwable $e) { echo get_class($e), ": ", $e->getMessage(), "\n"; } }
echo bin2hex(pack('nvNVJc2', 0x1234, 0x1234, 1, 1, 258, -1, 65)), ' ', bin2hex(pack('a3A3Z3H3h2x2X@16', 'a', 'b', 'cdef', 'abc', '12')), ' ', bin2hex(pack('GE', 1.5, -2)), "\n";
show(unpack('nbig/vlittle/c2byte/A3text/H*rest', "\x12\x34\x12\x34\xff\x01ab \xbe\xef"), unpack('C*', 'abc', 1), unpack('qn/ereal', pack('qe', -5, 0.25)));
show(unpack('N', 'ab'));
refused(fn() => pack('N2', 1));
--EXPECTF--
1234341200000001010000000000000000000102ff41 610000622020636400abc02100000000 3fc00000c000000000000000
[{"big":4660,"little":13330,"byte1":-1,"byte2":1,"text":"ab","rest":"beef"},{"1":98,"2":99},{"n":-5,"real":0.25}]

Warning: unpack(): Type N: not enough input values, need 4 values but only 2 were provided in %s on line %d
[false]
ValueError: Type N: too few arguments
