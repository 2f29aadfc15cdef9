// The server's end of a WebSocket. It answers pings and closes, and gives messages to a handler or to an inbox.
#pragma once

#include <deque>

#include "stdlib/servers/http/websocket_codec.h"
#include "stdlib/servers/server/foundation/connection.h"
#include "stdlib/servers/server/web/request.h"

namespace minphp::server {

class WebSocket : public Protocol {
 public:
  explicit WebSocket(Connection& connection);

  Step receive(Connection& connection, std::string_view bytes) final;
  void say(Connection& connection, Farewell reason) final;
  void closed() override { reader_.reset(); }
  [[nodiscard]] std::size_t held_bytes() const override { return reader_ ? reader_->held_bytes() : 0; }

 protected:
  // Gives a routine to run, or null. It gets every Close frame, once that has been answered.
  virtual Strand* deliver(Connection& connection, http::WebSocketFrame frame) = 0;

 private:
  std::optional<http::FrameReader> reader_;
};

// The frames that a script has yet to recv().
struct Inbox {
  std::optional<http::WebSocketFrame> take(Connection& connection);

  std::deque<http::WebSocketFrame> frames;
  std::size_t bytes = 0;
  WaitList readers;
};

std::unique_ptr<Protocol> make_websocket(Connection& connection, std::shared_ptr<Inbox> inbox);
// Null unless the request is a sound handshake.
String accept_key_for(Heap& heap, const Request& request);
// For a connection that is open.
void close_websocket(Connection& connection, http::CloseCode code);

}  // namespace minphp::server
