#include "stdlib/servers/server/transport.h"

#include <sys/socket.h>

#include <cerrno>

namespace minphp::server {

bool Transport::encrypt(TlsContext& context, std::string_view peer_name) {
  tls_ = context.open(descriptor(), peer_name);
  handshake_awaits_ = POLLIN;
  return tls_ != nullptr;
}

bool Transport::shake_hands() {
  if (handshake_awaits_ == 0) return true;
  const TlsSession::Step step = tls_->handshake();
  if (step != TlsSession::Step::Failed) {
    handshake_awaits_ = step == TlsSession::Step::Done ? 0 : step == TlsSession::Step::NeedsRead ? POLLIN : POLLOUT;
  }
  errno = step == TlsSession::Step::Failed ? EPROTO : EAGAIN;
  return step == TlsSession::Step::Done;
}

ssize_t Transport::read(std::span<char> space) {
  if (!tls_) return recv(descriptor(), space.data(), space.size(), 0);
  return shake_hands() ? tls_->receive(space) : -1;
}

ssize_t Transport::write(std::span<iovec> parts) {
  if (!tls_ && parts.size() == 1) return send(descriptor(), parts[0].iov_base, parts[0].iov_len, MSG_NOSIGNAL);
  if (!tls_) {
    const msghdr message{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    return sendmsg(descriptor(), &message, MSG_NOSIGNAL);
  }
  return shake_hands() ? tls_->transmit({static_cast<const char*>(parts[0].iov_base), parts[0].iov_len}) : -1;
}

void Transport::reset_on_close() const {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  setsockopt(descriptor(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
}

}  // namespace minphp::server
