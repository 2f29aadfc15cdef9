// A non-blocking socket, with or without TLS. Nothing here waits.
#pragma once

#include <poll.h>
#include <sys/uio.h>

#include <memory>
#include <span>
#include <string>

#include "stdlib/php/standard/network/tls.h"
#include "stdlib/php/standard/streams/descriptor_stream.h"

namespace minphp::server {

class Transport {
 public:
  Transport() = default;
  explicit Transport(OwnedDescriptor socket) : socket_(std::move(socket)) {}

  // The handshake is then part of the first reads or writes.
  bool encrypt(TlsContext& context, std::string_view peer_name = {});
  // False, with errno set as by read(), while it is not done.
  bool shake_hands();

  explicit operator bool() const { return static_cast<bool>(socket_); }
  [[nodiscard]] int descriptor() const { return socket_.get(); }
  [[nodiscard]] TlsSession* tls() const { return tls_.get(); }
  [[nodiscard]] bool is_encrypted() const { return tls_ != nullptr; }

  // As recv(2) and sendmsg(2). After EAGAIN, wait for the events below.
  ssize_t read(std::span<char> space);
  ssize_t write(std::span<iovec> parts);
  [[nodiscard]] std::uint32_t awaited_to_read() const { return handshake_awaits_ != 0 ? handshake_awaits_ : POLLIN; }
  [[nodiscard]] std::uint32_t awaited_to_write() const { return handshake_awaits_ != 0 ? handshake_awaits_ : POLLOUT; }
  // If so, read() has more although the descriptor may not say so.
  [[nodiscard]] bool has_buffered_input() const { return tls_ && handshake_awaits_ == 0 && tls_->has_buffered_data(); }

  // Before an orderly close. False if the socket has no room for that yet.
  bool say_goodbye() { return !tls_ || handshake_awaits_ != 0 || tls_->finish(); }
  void reset_on_close() const;

 private:
  OwnedDescriptor socket_;
  std::unique_ptr<TlsSession> tls_;
  std::uint32_t handshake_awaits_ = 0;  // 0 once it is done
};

}  // namespace minphp::server
