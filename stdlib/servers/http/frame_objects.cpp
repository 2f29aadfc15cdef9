#include "stdlib/servers/http/frame_objects.h"

#include "stdlib/support/random.h"
#include "vm/sdk/builtin.h"

namespace minphp::http {
namespace {

constexpr std::string_view frame_class = "Swoole\\WebSocket\\Frame";
constexpr std::string_view close_frame_class = "Swoole\\WebSocket\\CloseFrame";
enum Slot : std::uint8_t { FdSlot, DataSlot, OpcodeSlot, FlagsSlot, FinishSlot, CodeSlot, ReasonSlot };
enum Flag : std::uint8_t { FinalFlag = 1, CompressFlag = 2, MaskFlag = 32 };

Value property(Object& frame, Slot slot) {
  const Value& value = frame.slot(slot).dereferenced();
  return value.is_undefined() ? Value(nullptr) : value;
}

String payload_of(Call& call, std::size_t number, Object& frame) {
  Vm& vm = call.vm();
  if (!frame.is_instance_of(close_frame_class)) return to_string(vm, property(frame, DataSlot));
  const std::int64_t code = to_int(vm, property(frame, CodeSlot));
  const String reason = to_string(vm, property(frame, ReasonSlot));
  if (call.failed()) return {};
  if (!may_be_sent_as_close_code(code) && code != static_cast<int>(CloseCode::NoStatus)) {
    call.value_error(number, "has a close code that cannot be sent");
  }
  return close_frame(call.heap(), static_cast<int>(code), reason).payload;
}

Result<String> frame_to_string(Call& call) { return pack_frame(call, ObjectRef(&call.self()), 0, 0); }

constexpr auto frame_members = builtin_table(
    member("public $fd = 0"), member(R"(public $data = "")"), member("public $opcode = 1"), member("public $flags = 1"),
    member("public $finish = null"), builtin<frame_to_string>("__toString(): string"),
    builtin<pack_frame>("static pack(" MINPHP_PUSHED_FRAME "): string"),
    builtin<unpack_frame>(R"(static unpack(string $data): Swoole\WebSocket\Frame|false)"));
constexpr auto close_frame_members =
    builtin_table(member("public $opcode = 8"), member("public $code = 1000"), member(R"(public $reason = "")"));
constexpr auto classes = builtin_table(
    builtin_class(R"(class Swoole\WebSocket\Frame implements Stringable)", frame_members),
    builtin_class(R"(class Swoole\WebSocket\CloseFrame extends Swoole\WebSocket\Frame)", close_frame_members));
constexpr auto class_aliases = builtin_table(alias("swoole_websocket_frame", frame_class));

#define MINPHP_BOTH(name, value) constant("WEBSOCKET_" name, value), constant("SWOOLE_WEBSOCKET_" name, value)
constexpr auto constants = builtin_table(
    MINPHP_BOTH("OPCODE_CONTINUATION", Opcode::Continuation), MINPHP_BOTH("OPCODE_TEXT", Opcode::Text),
    MINPHP_BOTH("OPCODE_BINARY", Opcode::Binary), MINPHP_BOTH("OPCODE_CLOSE", Opcode::Close),
    MINPHP_BOTH("OPCODE_PING", Opcode::Ping), MINPHP_BOTH("OPCODE_PONG", Opcode::Pong),
    MINPHP_BOTH("CLOSE_NORMAL", CloseCode::Normal), MINPHP_BOTH("CLOSE_GOING_AWAY", CloseCode::GoingAway),
    MINPHP_BOTH("CLOSE_PROTOCOL_ERROR", CloseCode::ProtocolError),
    MINPHP_BOTH("CLOSE_DATA_ERROR", CloseCode::UnsupportedData), MINPHP_BOTH("CLOSE_STATUS_ERROR", CloseCode::NoStatus),
    MINPHP_BOTH("CLOSE_ABNORMAL", CloseCode::Abnormal), MINPHP_BOTH("CLOSE_MESSAGE_ERROR", CloseCode::InvalidText),
    MINPHP_BOTH("CLOSE_POLICY_ERROR", CloseCode::PolicyViolation),
    MINPHP_BOTH("CLOSE_MESSAGE_TOO_BIG", CloseCode::TooLarge),
    MINPHP_BOTH("CLOSE_SERVER_ERROR", CloseCode::ServerError), constant("SWOOLE_WEBSOCKET_FLAG_FIN", FinalFlag),
    constant("SWOOLE_WEBSOCKET_FLAG_COMPRESS", CompressFlag), constant("SWOOLE_WEBSOCKET_FLAG_MASK", MaskFlag));
#undef MINPHP_BOTH

}  // namespace

ObjectRef frame_object(Vm& vm, const WebSocketFrame& frame, std::int64_t connection) {
  const bool closes = frame.opcode == Opcode::Close;
  ObjectRef object = instantiate(vm, closes ? close_frame_class : frame_class);
  if (!object) return object;
  object->slot(FdSlot) = connection;
  object->slot(OpcodeSlot) = static_cast<int>(frame.opcode);
  object->slot(FlagsSlot) = frame.is_final ? +FinalFlag : 0;
  object->slot(FinishSlot) = frame.is_final;
  if (closes) {
    object->slot(CodeSlot) = frame.close_code();
    object->slot(ReasonSlot) = String(vm.heap, frame.close_reason());
  } else {
    object->slot(DataSlot) = frame.payload;
  }
  return object;
}

std::optional<WebSocketFrame> frame_to_push(Call& call, std::size_t number, const Value& data, std::int64_t opcode,
                                            std::int64_t flags) {
  WebSocketFrame frame{.is_final = (flags & FinalFlag) != 0};
  if (data.is_object() && data.as_object().is_instance_of(frame_class)) {
    const ObjectRef object(&data.as_object());
    opcode = to_int(call.vm(), property(*object, OpcodeSlot));
    const Value finish = property(*object, FinishSlot);
    frame.is_final = finish.is_set() ? is_truthy(finish) : (to_int(call.vm(), property(*object, FlagsSlot)) & 1) != 0;
    frame.payload = payload_of(call, number, *object);
  } else if (data.is_array()) {
    call.type_error(number, "must be of type Swoole\\WebSocket\\Frame|string, array given");
  } else {
    frame.payload = to_string(call.vm(), data);
  }
  if (call.failed()) return std::nullopt;
  frame.opcode = static_cast<Opcode>(opcode);
  if (!is_known_opcode(opcode)) {
    call.value_error(number, "cannot be sent with the opcode ", opcode);
  } else if (frame.is_control() && (frame.payload.size() > longest_control_payload || !frame.is_final)) {
    call.value_error(number, "must fit one frame of ", longest_control_payload, " bytes, with the opcode ", opcode);
  }
  return call.failed() ? std::nullopt : std::optional(std::move(frame));
}

Result<String> pack_frame(Call& call, const Value& data, std::int64_t opcode, std::int64_t flags) {
  const std::optional<WebSocketFrame> frame = frame_to_push(call, 1, data, opcode, flags);
  std::optional<Mask> mask;
  if (!frame || ((flags & MaskFlag) != 0 && !fill_securely(call.vm(), mask.emplace()))) return Failed{};
  String bytes = encode_frame(call.heap(), *frame, mask);
  if (!bytes) return Failed{};
  return bytes;
}

Value unpack_frame(Call& call, std::string_view bytes) {
  const std::optional<WebSocketFrame> frame = decode_frame(call.heap(), bytes);
  ObjectRef object = frame ? frame_object(call.vm(), *frame, 0) : nullptr;
  return object ? Value(std::move(object)) : Value(false);
}

extern constexpr Builtins frame_builtins{.classes = classes, .constants = constants, .class_aliases = class_aliases};

}  // namespace minphp::http
