// WebSocket frames (RFC 6455) to and from bytes, for either end. It needs a heap but no engine, and waits for nothing.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp::http {

enum class Opcode : std::uint8_t { Continuation = 0, Text = 1, Binary = 2, Close = 8, Ping = 9, Pong = 10 };

enum class CloseCode : std::uint16_t {
  Normal = 1000,
  GoingAway = 1001,
  ProtocolError = 1002,
  UnsupportedData = 1003,
  NoStatus = 1005,  // never sent
  Abnormal = 1006,  // never sent
  InvalidText = 1007,
  PolicyViolation = 1008,
  TooLarge = 1009,
  ServerError = 1011,
  TryAgainLater = 1013,
};

inline constexpr std::size_t longest_control_payload = 125;

using Mask = std::array<char, 4>;

struct WebSocketFrame {
  [[nodiscard]] bool is_control() const { return opcode >= Opcode::Close; }
  // Of a Close frame.
  [[nodiscard]] int close_code() const;
  [[nodiscard]] std::string_view close_reason() const;

  Opcode opcode = Opcode::Text;
  String payload = String::empty_string();
  bool is_final = true;
};

// A client gives a fresh random mask for each. Null past the memory limit.
String encode_frame(Heap& heap, const WebSocketFrame& frame, std::optional<Mask> mask = std::nullopt);
WebSocketFrame close_frame(Heap& heap, int code, std::string_view reason = {});
bool is_known_opcode(std::int64_t number);
bool may_be_sent_as_close_code(std::int64_t code);
bool is_utf8(std::string_view text);
// The Sec-WebSocket-Accept for a Sec-WebSocket-Key.
String accept_key(Heap& heap, std::string_view key);

// Joins fragments, so that each frame that it gives is a whole message or a control frame.
class FrameReader {
 public:
  enum class Sender : std::uint8_t { Client, Server };  // only a client masks
  struct Step {
    std::size_t consumed = 0;  // 0 to wait for more
    std::optional<WebSocketFrame> frame;
    std::optional<CloseCode> violation;  // the connection is then to be closed with this code
  };

  FrameReader(Heap& heap, Sender sender, std::size_t longest_message)
      : heap_(heap), longest_message_(longest_message), sender_(sender) {}

  // Takes one frame, once all of it has come. A bad one is refused as soon as its header has.
  Step read(std::string_view bytes);
  // Of a message that is not yet whole.
  [[nodiscard]] std::size_t held_bytes() const { return unfinished_ ? unfinished_->payload.size() : 0; }

 private:
  Step take(WebSocketFrame frame, std::size_t consumed);

  Heap& heap_;
  std::optional<WebSocketFrame> unfinished_;
  std::size_t longest_message_;
  Sender sender_;
};

// One frame as it stands, be it a fragment. Nothing if it is cut short.
std::optional<WebSocketFrame> decode_frame(Heap& heap, std::string_view bytes);

}  // namespace minphp::http
