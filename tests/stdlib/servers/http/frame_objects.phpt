--TEST--
Frames are packed and unpacked, and one that no peer would take is refused
--FILE--
<?php
use Swoole\WebSocket\{CloseFrame, Frame};

echo bin2hex(Frame::pack('hi', WEBSOCKET_OPCODE_BINARY, 0)), "\n";
echo json_encode(Frame::unpack(Frame::pack('hi', flags: SWOOLE_WEBSOCKET_FLAG_FIN | SWOOLE_WEBSOCKET_FLAG_MASK))), "\n";
$close = new CloseFrame();
$close->reason = 'bye';
$copy = Frame::unpack((string) $close);
echo $copy::class, " $copy->opcode $copy->code $copy->reason\n";
var_dump(Frame::unpack("\x81\x05hi"));
foreach ([['x', 3], [str_repeat('x', 126), WEBSOCKET_OPCODE_PING]] as $arguments) {
    try {
        Frame::pack(...$arguments);
    } catch (ValueError $error) {
        echo $error->getMessage(), "\n";
    }
}
--EXPECT--
02026869
{"fd":0,"data":"hi","opcode":1,"flags":1,"finish":true}
Swoole\WebSocket\CloseFrame 8 1000 bye
bool(false)
Swoole\WebSocket\Frame::pack(): Argument #1 ($data) cannot be sent with the opcode 3
Swoole\WebSocket\Frame::pack(): Argument #1 ($data) must fit one frame of 125 bytes, with the opcode 9
