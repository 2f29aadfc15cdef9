// A client's socket, with or without TLS. Its methods wait, and another coroutine may close it meanwhile.
#pragma once

#include <algorithm>
#include <memory>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/io/endpoint.h"
#include "stdlib/io/read_buffer.h"
#include "stdlib/io/socket.h"

namespace minphp::http_client {

struct Patience {
  [[nodiscard]] Deadline for_next_wait() const { return std::min(deadline, swoole::timeout_deadline(longest_silence)); }

  Deadline deadline = never;
  double longest_silence = -1;  // in seconds
};

class Connection {
 public:
  explicit Connection(Vm& vm) : input(vm.heap), vm_(vm) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(); }

  // Each sets `error` if it fails. `host` is a name, an address, or "unix://" and a path.
  bool open(Call& call, std::string_view host, std::uint16_t port, Deadline deadline);
  bool encrypt(const TlsOptions& options, std::string_view peer_name, Deadline deadline);
  // A peer that answers as it reads would stall if nobody took the answer, so `input` may fill up to `most_input`.
  bool send(std::string_view bytes, Patience patience, std::size_t most_input = 0);
  // Adds to `input`. The peer's orderly end is a failure too, and sets `has_ended`.
  bool fill(Patience patience);
  // Whether it is open, is not shared with a parent process, and the peer has neither left nor spoken.
  bool is_quiet();
  void close();

  [[nodiscard]] bool is_open() const { return static_cast<bool>(socket_); }
  [[nodiscard]] int descriptor() const { return socket_.descriptor(); }
  [[nodiscard]] const Socket& socket() const { return socket_; }
  // Sets `error`, and gives false for the caller to return.
  bool fail(int code, std::string message = {});

  ReadBuffer input;
  SocketError error;
  bool has_ended = false;

 private:
  bool connect(const SocketAddress& address, Deadline deadline);
  ssize_t receive();
  bool fail_in_transfer();
  bool woke_ready(Wake wake);

  Vm& vm_;
  Socket socket_;
  pid_t process_ = getpid();
};

}  // namespace minphp::http_client
