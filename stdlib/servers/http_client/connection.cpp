#include "stdlib/servers/http_client/connection.h"

#include <cerrno>

namespace minphp::http_client {

bool Connection::fail(int code, std::string message) {
  error = message.empty() ? SocketError::of(code) : SocketError{code, std::move(message)};
  return false;
}

bool Connection::fail_in_transfer() {
  return fail(errno == ECONNABORTED ? ECONNRESET : errno, socket_.tls() != nullptr ? socket_.tls()->problem() : "");
}

bool Connection::woke_ready(Wake wake) {
  return (wake == Wake::Ready && is_open()) || fail(wake == Wake::TimedOut ? ETIMEDOUT : ECANCELED);
}

bool Connection::open(Call& call, std::string_view host, std::uint16_t port, Deadline deadline) {
  const std::vector<SocketAddress> addresses = host.starts_with("unix://")
                                                   ? resolve_endpoint(call, host, deadline, error).addresses
                                                   : granted_addresses(vm_, host, port, AF_UNSPEC, deadline, error);
  if (addresses.empty() && error.code == 0) error.code = swoole::ResolveFailed;
  for (const SocketAddress& address : addresses) {
    if (connect(address, deadline)) return true;
    close();
    if (error.code == ETIMEDOUT || error.code == ECANCELED) break;
  }
  return false;
}

bool Connection::connect(const SocketAddress& address, Deadline deadline) {
  socket_ = Socket::open(vm_, address.storage.ss_family, SOCK_STREAM);
  if (!socket_) return fail(errno);
  socket_.send_without_delay();
  int outcome = socket_.start_connecting(address);
  if (outcome == EINPROGRESS) outcome = socket_.finish_connecting(vm_, deadline);
  return outcome == 0 || fail(outcome);
}

bool Connection::encrypt(const TlsOptions& options, std::string_view peer_name, Deadline deadline) {
  std::string problem;
  const std::shared_ptr<TlsContext> context = make_tls_context(vm_, options, problem);
  if (vm_.failed() || !is_open()) return fail(ECANCELED);
  if (!context) return fail(EINVAL, std::move(problem));
  socket_.encrypt(*context, peer_name);
  const TlsSession::Step step =
      socket_.shake_hands([&](Readiness needed) { return woke_ready(wait_for(vm_, descriptor(), needed, deadline)); });
  return step == TlsSession::Step::Failed ? fail(EPROTO, socket_.tls()->problem()) : step == TlsSession::Step::Done;
}

bool Connection::send(std::string_view bytes, Patience patience, std::size_t most_input) {
  while (!bytes.empty()) {
    if (!is_open() || !vm_.tick()) return fail(ECANCELED);
    const ssize_t count = socket_.send(bytes);
    if (count < 0 && errno != EAGAIN) return fail_in_transfer();
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
      continue;
    }
    if (monotonic_nanoseconds() >= patience.deadline) return fail(ETIMEDOUT);
    if (input.size() < most_input) {
      const ssize_t taken = receive();
      if (taken > 0) continue;
      if (taken == 0) return fail(EPIPE);
      if (errno != EAGAIN) return fail_in_transfer();
      watch(vm_, descriptor(), Readiness::Readable);
    }
    watch(vm_, descriptor(), Readiness::Writable);
    if (!woke_ready(Loop::of(vm_).wait(patience.for_next_wait()))) return false;
  }
  return true;
}

ssize_t Connection::receive() {
  constexpr std::size_t chunk_size = 32 << 10;
  const std::span<char> space = input.reserve(chunk_size);
  errno = ENOMEM;
  const ssize_t count = space.empty() ? -1 : socket_.receive(space);
  if (count > 0) input.advance(static_cast<std::size_t>(count));
  return count;
}

// Waiting first saves a read that would be too early, and lets others run however fast the peer sends.
bool Connection::fill(Patience patience) {
  const Deadline deadline = patience.for_next_wait();
  for (;;) {
    if (!is_open() || !vm_.tick(64)) return fail(ECANCELED);
    if (monotonic_nanoseconds() >= patience.deadline) return fail(ETIMEDOUT);
    if (input.empty()) input.release();
    const bool must_wait = socket_.tls() == nullptr || !socket_.tls()->has_buffered_data();
    if (must_wait && !woke_ready(wait_for(vm_, descriptor(), Readiness::Readable, deadline))) return false;
    const ssize_t count = receive();
    if (count > 0) return true;
    has_ended = count == 0;
    if (has_ended) return fail(ECONNRESET, "The server has closed the connection");
    if (errno != EAGAIN) return fail_in_transfer();
  }
}

bool Connection::is_quiet() {
  return is_open() && input.empty() && getpid() == process_ && socket_.peek() < 0 && errno == EAGAIN;
}

void Connection::close() {
  if (!is_open()) return;
  if (socket_.tls() != nullptr) socket_.tls()->finish();
  socket_.close(vm_);
}

}  // namespace minphp::http_client
