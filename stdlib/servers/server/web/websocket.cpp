#include "stdlib/servers/server/web/websocket.h"

#include "stdlib/support/binary_text.h"
#include "stdlib/support/http_fields.h"

namespace minphp::server {
namespace {

using http::CloseCode;
using http::Opcode;
using http::WebSocketFrame;

void send(Connection& connection, const WebSocketFrame& frame) {
  if (String bytes = http::encode_frame(connection.service().vm().heap, frame)) connection.queue(std::move(bytes));
}

void send_close(Connection& connection, int code) {
  send(connection, http::close_frame(connection.service().vm().heap, code));
}

class QueuingWebSocket final : public WebSocket {
 public:
  QueuingWebSocket(Connection& connection, std::shared_ptr<Inbox> inbox)
      : WebSocket(connection), inbox_(std::move(inbox)) {}

  void closed() override {
    WebSocket::closed();
    inbox_->readers.wake_all();
  }
  [[nodiscard]] std::size_t held_bytes() const override { return WebSocket::held_bytes() + inbox_->bytes; }

 private:
  Strand* deliver(Connection& connection, WebSocketFrame frame) override {
    connection.add_unfinished(frame.payload.size());
    inbox_->bytes += frame.payload.size();
    inbox_->frames.push_back(std::move(frame));
    // The reader goes at once, so that it can still answer a message that a Close frame follows.
    return inbox_->readers.first();
  }

  std::shared_ptr<Inbox> inbox_;
};

}  // namespace

WebSocket::WebSocket(Connection& connection)
    : reader_(std::in_place, connection.service().vm().heap, http::FrameReader::Sender::Client,
              connection.service().settings().framing.longest) {}

Protocol::Step WebSocket::receive(Connection& connection, std::string_view bytes) {
  http::FrameReader::Step step = reader_->read(bytes);
  if (step.violation) close_websocket(connection, *step.violation);
  if (!step.frame) return {step.consumed};
  const Settings& settings = connection.service().settings();
  const Opcode opcode = step.frame->opcode;
  if (opcode == Opcode::Ping && !settings.shows_ping_frames) {
    send(connection, {Opcode::Pong, step.frame->payload});
    return {step.consumed};
  }
  if (opcode == Opcode::Pong && !settings.shows_pong_frames) return {step.consumed};
  if (opcode == Opcode::Close) {
    send_close(connection, step.frame->close_code());
    connection.close(true);
  } else if (!connection.service().has_room_for(step.frame->payload.size())) {
    connection.close_for(Farewell::Overloaded);
    return {};
  } else {
    connection.service().count_request();
  }
  return {step.consumed, deliver(connection, std::move(*step.frame))};
}

void WebSocket::say(Connection& connection, Farewell reason) {
  const CloseCode code = reason == Farewell::Crashed      ? CloseCode::ServerError
                         : reason == Farewell::Overloaded ? CloseCode::TryAgainLater
                                                          : CloseCode::GoingAway;
  send_close(connection, static_cast<int>(code));
}

std::optional<WebSocketFrame> Inbox::take(Connection& connection) {
  if (frames.empty()) return std::nullopt;
  WebSocketFrame frame = std::move(frames.front());
  frames.pop_front();
  bytes -= frame.payload.size();
  connection.remove_unfinished(frame.payload.size());
  return frame;
}

std::unique_ptr<Protocol> make_websocket(Connection& connection, std::shared_ptr<Inbox> inbox) {
  return std::make_unique<QueuingWebSocket>(connection, std::move(inbox));
}

String accept_key_for(Heap& heap, const Request& request) {
  constexpr std::size_t nonce_size = 16;
  const std::string_view key = request.field("sec-websocket-key");
  const String nonce = decode_base64(heap, key, true);
  const bool is_sound = request.method == "GET" && request.is_version_1_1 && nonce && nonce.size() == nonce_size &&
                        http::lists(request.field("upgrade"), "websocket") &&
                        request.field("sec-websocket-version") == "13";
  return is_sound ? http::accept_key(heap, key) : String();
}

void close_websocket(Connection& connection, CloseCode code) {
  send_close(connection, static_cast<int>(code));
  connection.close();
}

}  // namespace minphp::server
