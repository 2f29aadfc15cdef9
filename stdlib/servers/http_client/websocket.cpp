#include "stdlib/servers/http_client/websocket.h"

#include "stdlib/support/random.h"

namespace minphp::http_client {

using http::CloseCode;
using http::Opcode;
using http::WebSocketFrame;

WebSocket::WebSocket(Vm& vm, std::shared_ptr<Connection> upgraded, const Settings& settings)
    : connection(std::move(upgraded)),
      vm_(vm),
      reader_(vm.heap, http::FrameReader::Sender::Server, settings.size_limit()),
      shows_pings_(settings.shows_pings),
      shows_pongs_(settings.shows_pongs) {}

bool WebSocket::push(const WebSocketFrame& frame, Patience patience) {
  Loop& loop = Loop::of(vm_);
  while (is_pushing_) {
    loop.enlist(pushers_);
    const Wake wake = loop.wait(patience.deadline);
    if (wake != Wake::Ready) return connection->fail(wake == Wake::TimedOut ? ETIMEDOUT : ECANCELED);
  }
  if (has_sent_close_) return connection->fail(EPIPE, "The WebSocket is closing");
  http::Mask mask;
  const String bytes = fill_securely(vm_, mask) ? http::encode_frame(vm_.heap, frame, mask) : String();
  if (!bytes) return connection->fail(ENOMEM);
  has_sent_close_ = frame.opcode == Opcode::Close;
  is_pushing_ = true;
  const bool is_sent = connection->send(bytes, patience);
  is_pushing_ = false;
  pushers_.wake_all();
  if (!is_sent) connection->close();
  return is_sent;
}

std::optional<WebSocketFrame> WebSocket::receive(Patience patience) {
  while (vm_.tick() && !vm_.failed()) {
    http::FrameReader::Step step = reader_.read(connection->input.view());
    connection->input.consume(step.consumed);
    if (step.violation) {
      close(*step.violation);
      const bool is_large = step.violation == CloseCode::TooLarge;
      connection->fail(is_large ? EMSGSIZE : EPROTO, is_large ? "The message is larger than max_response_size"
                                                              : "The server has broken the WebSocket protocol");
      break;
    }
    if (step.consumed == 0 && !connection->fill(patience)) {
      if (connection->error.code != ETIMEDOUT && connection->error.code != ECANCELED) connection->close();
      break;
    }
    if (!step.frame) continue;
    const Opcode opcode = step.frame->opcode;
    if (opcode == Opcode::Close) close(static_cast<CloseCode>(step.frame->close_code()));
    if (opcode == Opcode::Ping && !shows_pings_) {
      if (!has_sent_close_ && !push({Opcode::Pong, step.frame->payload}, patience)) break;
    } else if (opcode != Opcode::Pong || shows_pongs_) {
      return std::move(step.frame);
    }
  }
  return std::nullopt;
}

void WebSocket::close(CloseCode code) {
  if (!is_pushing_ && !vm_.failed()) push(http::close_frame(vm_.heap, static_cast<int>(code)), {.deadline = 0});
  connection->close();
}

}  // namespace minphp::http_client
