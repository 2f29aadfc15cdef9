// Swoole\WebSocket\Frame and CloseFrame, which servers and clients both give and take.
#pragma once

#include "stdlib/servers/http/websocket_codec.h"
#include "vm/sdk/builtin.h"

namespace minphp::http {

// `connection` is its fd. Null on failure.
ObjectRef frame_object(Vm& vm, const WebSocketFrame& frame, std::int64_t connection);
// From the arguments of a push(): a Frame object, or else data with its opcode and flags. `number` is that of the data
// among the call's arguments. Nothing, with an exception, if no peer would accept the frame.
std::optional<WebSocketFrame> frame_to_push(Call& call, std::size_t number, const Value& data, std::int64_t opcode,
                                            std::int64_t flags);

// Frame::pack() and Frame::unpack(), which the server's class has too.
Result<String> pack_frame(Call& call, const Value& data, std::int64_t opcode, std::int64_t flags);
Value unpack_frame(Call& call, std::string_view bytes);
#define MINPHP_PUSHED_FRAME "mixed $data, int $opcode = WEBSOCKET_OPCODE_TEXT, int $flags = SWOOLE_WEBSOCKET_FLAG_FIN"

extern const Builtins frame_builtins;

}  // namespace minphp::http
