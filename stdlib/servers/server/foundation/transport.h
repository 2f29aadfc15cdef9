// A server's socket. Its TLS handshake is done bit by bit within the first reads and writes, so nothing here waits.
#pragma once

#include <poll.h>
#include <sys/uio.h>

#include <memory>
#include <span>
#include <string>

#include "stdlib/io/socket.h"

namespace minphp::server {

class Transport {
 public:
  Transport() = default;
  explicit Transport(Socket socket) : socket_(std::move(socket)) {}

  // The handshake is then part of the first reads or writes.
  bool encrypt(TlsContext& context, std::string_view peer_name = {});
  // False, with errno set as by read(), while it is not done.
  bool shake_hands();

  explicit operator bool() const { return static_cast<bool>(socket_); }
  [[nodiscard]] int descriptor() const { return socket_.descriptor(); }
  [[nodiscard]] const Socket& socket() const { return socket_; }
  [[nodiscard]] TlsSession* tls() const { return socket_.tls(); }
  [[nodiscard]] bool is_encrypted() const { return tls() != nullptr; }

  // As recv(2) and sendmsg(2). After EAGAIN, wait for the events below.
  ssize_t read(std::span<char> space);
  ssize_t write(std::span<iovec> parts);
  [[nodiscard]] std::uint32_t awaited_to_read() const { return handshake_awaits_ != 0 ? handshake_awaits_ : POLLIN; }
  [[nodiscard]] std::uint32_t awaited_to_write() const { return handshake_awaits_ != 0 ? handshake_awaits_ : POLLOUT; }
  // If so, read() has more although the descriptor may not say so.
  [[nodiscard]] bool has_buffered_input() const {
    return is_encrypted() && handshake_awaits_ == 0 && tls()->has_buffered_data();
  }

  // Before an orderly close. False if the socket has no room for that yet.
  bool say_goodbye() { return !is_encrypted() || handshake_awaits_ != 0 || tls()->finish(); }
  void reset_on_close() const;

 private:
  Socket socket_;
  std::uint32_t handshake_awaits_ = 0;  // 0 once it is done
};

}  // namespace minphp::server
