#include "stdlib/server/transport.h"

#include <sys/socket.h>

#include <cerrno>

#include "vm/runtime/conversions.h"

namespace minphp::server {

bool Transport::encrypt(TlsContext& context, std::string_view peer_name) {
  tls_ = context.open(descriptor(), peer_name);
  handshake_awaits_ = EPOLLIN;
  return tls_ != nullptr;
}

bool Transport::shake_hands() {
  if (handshake_awaits_ == 0) return true;
  const TlsSession::Step step = tls_->handshake();
  if (step != TlsSession::Step::Failed) {
    handshake_awaits_ = step == TlsSession::Step::Done ? 0 : step == TlsSession::Step::NeedsRead ? +EPOLLIN : +EPOLLOUT;
  }
  errno = step == TlsSession::Step::Failed ? EPROTO : EAGAIN;
  return step == TlsSession::Step::Done;
}

ssize_t Transport::read(std::span<char> space) {
  if (!tls_) return recv(descriptor(), space.data(), space.size(), 0);
  return shake_hands() ? tls_->receive(space) : -1;
}

ssize_t Transport::write(std::span<iovec> parts) {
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

TlsOptions read_tls_options(Vm& vm, const Array& given, bool is_server) {
  TlsOptions options{.is_server = is_server};
  const auto read = [&]<typename T>(std::string_view name, T& out) {
    const Value* value = given->find_text(name);
    if (value == nullptr) return;
    if constexpr (std::is_same_v<T, bool>) {
      out = is_truthy(*value);
    } else {
      out = to_string(vm, *value).view();
    }
  };
  read("ssl_cert_file", options.identity.certificate_file);
  read("ssl_key_file", options.identity.key_file);
  read("ssl_passphrase", options.passphrase);
  read("ssl_verify_peer", options.verifies_peer);
  read("ssl_allow_self_signed", options.allows_self_signed);
  read("ssl_client_cert_file", options.ca_file);
  read("ssl_cafile", options.ca_file);
  read("ssl_capath", options.ca_folder);
  read("ssl_ciphers", options.ciphers);
  options.verifies_peer_name = options.verifies_peer;
  return options;
}

}  // namespace minphp::server
