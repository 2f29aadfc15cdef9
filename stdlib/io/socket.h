// Sockets
//
// Every socket of the library is one of these: under a stream, a Swoole\Coroutine\Socket, the HTTP and MongoDB clients
// and the servers. It owns a descriptor that never blocks, and perhaps a TLS session, through which receive() and
// send() then go.
//
// Its users differ in how they wait. A stream may park without its native stack, a Swoole socket records who is
// waiting, a server has one strand for all its connections. So a method here either does not wait, and fails with
// EAGAIN as the system's call does, or is given the waiting as a function. Other coroutines run during that function,
// and one may close the socket; the object itself must stay.
//
// It checks no grant. Addresses come from endpoint.h, which does. A method that gives false, -1 or nothing sets errno.
#pragma once

#include <sys/socket.h>
#include <sys/uio.h>

#include <cassert>
#include <cerrno>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "stdlib/io/owned_descriptor.h"
#include "stdlib/io/socket_address.h"
#include "stdlib/io/tls.h"
#include "vm/sdk/system.h"

namespace minphp {

class Socket {
 public:
  Socket() = default;
  explicit Socket(OwnedDescriptor descriptor) : descriptor_(std::move(descriptor)) {}
  static Socket open(int family, int type);
  // If no descriptor is free, this one collects cycles and tries again, so destructors may run.
  static Socket open(Vm& vm, int family, int type, int protocol = 0);
  // Those who wait for it wake with Wake::Closed. One that the loop has never watched may simply be destroyed.
  void close(Vm& vm);

  explicit operator bool() const { return static_cast<bool>(descriptor_); }
  [[nodiscard]] int descriptor() const { return descriptor_.get(); }
  [[nodiscard]] std::optional<SocketAddress> own_address() const;
  [[nodiscard]] std::optional<SocketAddress> peer_address() const;

  // An option is an int, or a structure such as `linger`.
  template <typename Option>
  bool set_option(int level, int name, const Option& value) const {
    return setsockopt(descriptor(), level, name, &value, sizeof value) == 0;
  }
  template <typename Option>
  bool get_option(int level, int name, Option& value) const {
    socklen_t size = sizeof value;
    return getsockopt(descriptor(), level, name, &value, &size) == 0;
  }
  // Whether TCP sends small writes at once (TCP_NODELAY). Other kinds of socket ignore it.
  void send_without_delay(bool is_on = true) const;

  // Listening

  // A restarted server may take its port again at once (SO_REUSEADDR).
  void reuse_address() const { set_option(SOL_SOCKET, SO_REUSEADDR, 1); }
  bool bind(const SocketAddress& address) const { return ::bind(descriptor(), address.get(), address.size) == 0; }
  bool listen(int backlog = SOMAXCONN) const { return ::listen(descriptor(), backlog) == 0; }
  // The next connection, if one is waiting. `listener` is a descriptor, since a script may have inherited it as a file.
  static Socket accept(int listener, SocketAddress* peer = nullptr);
  // As accept(), but if no descriptor is free it collects cycles and tries again. A destructor may close the listener,
  // so that is a Socket or a Stream, which is asked for its descriptor each time.
  template <typename Listener>
  static Socket accept(Vm& vm, const Listener& listener, SocketAddress* peer = nullptr) {
    Socket connection = accept(listener.descriptor(), peer);
    return connection || !collect_for_descriptor(vm) ? std::move(connection) : accept(listener.descriptor(), peer);
  }

  // Connecting. These give 0 or an errno.

  // EINPROGRESS if the outcome is not known yet.
  [[nodiscard]] int start_connecting(const SocketAddress& address) const;
  // Follows an EINPROGRESS. `wait` waits until the socket may be writable, and gives 0, or else the errno to give up
  // with. On loopback the outcome is known already, and it is never called.
  template <typename Wait>
  [[nodiscard]] int finish_connecting(Wait wait) const {
    // A wake-up can be spurious, and SO_ERROR is 0 until the attempt has ended.
    while (descriptor_ && !is_ready(descriptor(), POLLOUT)) {
      if (const int reason = wait()) return reason;
    }
    int error = 0;
    return get_option(SOL_SOCKET, SO_ERROR, error) ? error : ECANCELED;
  }
  // With the usual wait, which ends in ETIMEDOUT or ECANCELED.
  [[nodiscard]] int finish_connecting(Vm& vm, Deadline deadline) const;

  // TLS

  // From now on no plain text passes. Finish the handshake before any transfer. False if no session could be made.
  bool encrypt(TlsContext& context, std::string_view peer_name = {});
  void end_encryption() { tls_.reset(); }
  // Null unless it is encrypted.
  [[nodiscard]] TlsSession* tls() const { return tls_.get(); }
  // `wait` takes the Readiness that the handshake needs. Once it gives false, this gives the step that is still needed.
  // It must give false if the socket has been closed, or its encryption ended.
  template <typename Wait>
  [[nodiscard]] TlsSession::Step shake_hands(Wait wait) const {
    for (;;) {
      assert(tls_ && "a handshake needs a session");
      const TlsSession::Step step = tls_->handshake();
      if (step == TlsSession::Step::Done || step == TlsSession::Step::Failed) return step;
      if (!wait(step == TlsSession::Step::NeedsRead ? Readiness::Readable : Readiness::Writable)) return step;
    }
  }

  // Transfers, as recv(2) and send(2). None raises SIGPIPE.

  ssize_t receive(std::span<char> space) const {
    return tls_ ? tls_->receive(space) : recv(descriptor(), space.data(), space.size(), receive_flags);
  }
  ssize_t send(std::string_view bytes) const {
    return tls_ ? tls_->transmit(bytes) : ::send(descriptor(), bytes.data(), bytes.size(), send_flags);
  }
  // TLS takes one piece at a time.
  ssize_t send_pieces(std::span<iovec> pieces) const;
  // As receive(), of one byte that stays to be received. 0 says that the peer has left.
  [[nodiscard]] ssize_t peek() const { return tls_ ? tls_->peek() : peek_at_wire(); }
  // As peek(), but past any encryption.
  [[nodiscard]] ssize_t peek_at_wire() const;
  // For datagrams and urgent data, which TLS cannot carry. The address may be null.
  ssize_t receive_from(std::span<char> space, int flags, SocketAddress* sender) const;
  ssize_t send_to(std::string_view bytes, int flags, const SocketAddress* target) const;
  bool shut_down(int how) const { return shutdown(descriptor(), how) == 0; }

 private:
  // MSG_DONTWAIT holds even if a child process that shares the socket has made it block.
  static constexpr int receive_flags = MSG_DONTWAIT;
  static constexpr int send_flags = MSG_DONTWAIT | MSG_NOSIGNAL;

  OwnedDescriptor descriptor_;
  std::unique_ptr<TlsSession> tls_;
};

}  // namespace minphp
