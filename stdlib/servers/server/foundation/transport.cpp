#include "stdlib/servers/server/foundation/transport.h"

#include <cerrno>

namespace minphp::server {

bool Transport::encrypt(TlsContext& context, std::string_view peer_name) {
  handshake_awaits_ = POLLIN;
  return socket_.encrypt(context, peer_name);
}

bool Transport::shake_hands() {
  if (handshake_awaits_ == 0) return true;
  const TlsSession::Step step = tls()->handshake();
  if (step != TlsSession::Step::Failed) {
    handshake_awaits_ = step == TlsSession::Step::Done ? 0 : step == TlsSession::Step::NeedsRead ? POLLIN : POLLOUT;
  }
  errno = step == TlsSession::Step::Failed ? EPROTO : EAGAIN;
  return step == TlsSession::Step::Done;
}

ssize_t Transport::read(std::span<char> space) { return shake_hands() ? socket_.receive(space) : -1; }

ssize_t Transport::write(std::span<iovec> parts) { return shake_hands() ? socket_.send_pieces(parts) : -1; }

void Transport::reset_on_close() const {
  socket_.set_option(SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0});
}

}  // namespace minphp::server
