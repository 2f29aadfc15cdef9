// The client's end of a connection that has been upgraded. One coroutine may receive while any number push.
#pragma once

#include <memory>

#include "stdlib/servers/http/websocket_codec.h"
#include "stdlib/servers/http_client/settings.h"

namespace minphp::http_client {

class WebSocket {
 public:
  WebSocket(Vm& vm, std::shared_ptr<Connection> upgraded, const Settings& settings);

  // A failure leaves its reason in the connection, and closes that unless it was only a wait that timed out or was
  // cancelled with nothing half sent.
  bool push(const http::WebSocketFrame& frame, Patience patience);
  // It answers pings and a Close frame itself.
  std::optional<http::WebSocketFrame> receive(Patience patience);
  // Says goodbye, if that needs no wait.
  void close(http::CloseCode code);

  const std::shared_ptr<Connection> connection;
  bool is_receiving = false;

 private:
  Vm& vm_;
  http::FrameReader reader_;
  WaitList pushers_;
  bool is_pushing_ = false;
  bool has_sent_close_ = false;
  bool shows_pings_;
  bool shows_pongs_;
};

}  // namespace minphp::http_client
