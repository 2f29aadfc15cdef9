#include "stdlib/databases/mongodb/transport.h"

#include <poll.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "vm/sdk/scheduling.h"
#include "vm/sdk/system.h"

namespace minphp::mongodb {

class Transport::Stream final : public mongoc_stream_t {
 public:
  Stream(Transport& transport, Socket socket) : mongoc_stream_t{}, transport_(transport), socket_(std::move(socket)) {
    transport_.sockets_.push_back(descriptor());
    destroy = [](mongoc_stream_t* stream) { delete &of(stream); };
    close = flush = [](mongoc_stream_t* /*stream*/) { return 0; };
    writev = [](mongoc_stream_t* stream, mongoc_iovec_t* pieces, std::size_t count, std::int32_t /*timeout*/) {
      return of(stream).write({pieces, count});
    };
    readv = [](mongoc_stream_t* stream, mongoc_iovec_t* pieces, std::size_t count, std::size_t least,
               std::int32_t /*timeout*/) { return of(stream).read({pieces, count}, least); };
    check_closed = [](mongoc_stream_t* stream) { return is_ready(of(stream).descriptor(), POLLIN); };
    poll = poll_all;
    timed_out = [](mongoc_stream_t* stream) { return of(stream).transport_.interruption_ == ETIMEDOUT; };
    should_retry = [](mongoc_stream_t* stream) { return of(stream).was_too_early_; };
  }
  ~Stream() {
    std::erase(transport_.sockets_, descriptor());
    socket_.close(transport_.vm_);
  }

  [[nodiscard]] int descriptor() const { return socket_.descriptor(); }

 private:
  static Stream& of(mongoc_stream_t* stream) { return *static_cast<Stream*>(stream); }

  bool retries(short event) {
    if (errno != EAGAIN) return false;
    const pollfd wanted{descriptor(), event, 0};
    return transport_.wait({&wanted, 1});
  }

  ssize_t write(std::span<const mongoc_iovec_t> given) {
    std::vector<iovec> pieces(given.begin(), given.end());
    ssize_t total = 0;
    for (std::size_t first = 0; first < pieces.size();) {
      const ssize_t sent = socket_.send_pieces({&pieces[first], std::min<std::size_t>(pieces.size() - first, IOV_MAX)});
      if (sent < 0 && retries(POLLOUT)) continue;
      if (sent < 0) return -1;
      total += sent;
      auto left = static_cast<std::size_t>(sent);
      while (first < pieces.size() && left >= pieces[first].iov_len) left -= pieces[first++].iov_len;
      if (left == 0) continue;
      pieces[first] = {static_cast<char*>(pieces[first].iov_base) + left, pieces[first].iov_len - left};
    }
    return total;
  }

  // It waits only for the first `least` bytes.
  ssize_t read(std::span<const mongoc_iovec_t> pieces, std::size_t least) {
    was_too_early_ = false;
    std::size_t total = 0;
    for (const iovec& piece : pieces) {
      // The library has made room for a whole reply, but has yet to touch it.
      if (transport_.call_ != nullptr && !transport_.vm_.heap.admit(piece.iov_len)) return -1;
      for (std::size_t filled = 0; filled < piece.iov_len;) {
        const ssize_t count = socket_.receive({static_cast<char*>(piece.iov_base) + filled, piece.iov_len - filled});
        if (count > 0) {
          filled += static_cast<std::size_t>(count);
          total += static_cast<std::size_t>(count);
        } else if (total >= least) {
          was_too_early_ = count < 0 && errno == EAGAIN;
          return total > 0 ? static_cast<ssize_t>(total) : count;
        } else if (count == 0 || !retries(POLLIN)) {
          return -1;
        }
      }
    }
    return static_cast<ssize_t>(total);
  }

  // The library greets all the servers at once. An interruption is an error on each, or it would ask again.
  static ssize_t poll_all(mongoc_stream_poll_t* streams, std::size_t count, std::int32_t milliseconds) {
    std::vector<pollfd> sockets;
    for (std::size_t i = 0; i < count; ++i) {
      // TLS may hold bytes that the socket no longer shows.
      if (TlsSession* tls = of(streams[i].stream).socket_.tls();
          tls != nullptr && (streams[i].events & POLLIN) != 0 && tls->has_buffered_data()) {
        for (std::size_t other = 0; other < count; ++other) streams[other].revents = other == i ? POLLIN : 0;
        return 1;
      }
      sockets.push_back({of(streams[i].stream).descriptor(), static_cast<short>(streams[i].events), 0});
    }
    Transport& transport = of(streams->stream).transport_;
    const bool may_go_on =
        ::poll(sockets.data(), count, 0) > 0 || transport.wait(sockets, deadline_after((milliseconds + 1) / 1e3));
    const ssize_t ready = may_go_on ? ::poll(sockets.data(), count, 0) : static_cast<ssize_t>(count);
    for (std::size_t i = 0; i < count; ++i) streams[i].revents = may_go_on ? sockets[i].revents : POLLERR;
    return ready;
  }

  Transport& transport_;
  Socket socket_;
  bool was_too_early_ = false;
};

Transport::Transport(Vm& vm, const mongoc_uri_t* uri) : vm_(vm) {
  if (!mongoc_uri_get_tls(uri)) return;
  TlsOptions& options = encryption_.emplace();
  options.ca_file = mongoc_uri_get_option_as_utf8(uri, MONGOC_URI_TLSCAFILE, "");
  options.identity.certificate_file = mongoc_uri_get_option_as_utf8(uri, MONGOC_URI_TLSCERTIFICATEKEYFILE, "");
  options.passphrase = mongoc_uri_get_option_as_utf8(uri, MONGOC_URI_TLSCERTIFICATEKEYFILEPASSWORD, "");
  options.verifies_peer = !mongoc_uri_get_option_as_bool(uri, MONGOC_URI_TLSALLOWINVALIDCERTIFICATES, false);
  options.verifies_peer_name =
      options.verifies_peer && !mongoc_uri_get_option_as_bool(uri, MONGOC_URI_TLSALLOWINVALIDHOSTNAMES, false);
}

mongoc_client_t* Transport::make_client(const mongoc_uri_t* uri) {
  // The library must not set up TLS of its own, for which it would read the files.
  mongoc_uri_t* plain = mongoc_uri_copy(uri);
  mongoc_uri_set_option_as_bool(plain, MONGOC_URI_TLS, false);
  mongoc_client_t* client = mongoc_client_new_from_uri(plain);
  mongoc_uri_destroy(plain);
  if (client == nullptr) return nullptr;
  mongoc_client_set_stream_initiator(
      client,
      [](const mongoc_uri_t* own, const mongoc_host_list_t* host, void* self, bson_error_t* error) {
        return static_cast<Transport*>(self)->connect(own, *host, error);
      },
      this);
  return client;
}

std::string Transport::encrypt(Socket& socket, const mongoc_host_list_t& host, Deadline deadline) {
  if (!encryption_) return {};
  std::string problem;
  const std::shared_ptr<TlsContext> context = make_tls_context(vm_, *encryption_, problem);
  if (!context || !socket.encrypt(*context, host.host)) return problem.empty() ? "TLS could not be set up" : problem;
  const TlsSession::Step step = socket.shake_hands([&](Readiness needed) {
    const pollfd wanted{socket.descriptor(), static_cast<short>(needed == Readiness::Readable ? POLLIN : POLLOUT), 0};
    return monotonic_nanoseconds() < deadline && wait({&wanted, 1}, deadline);
  });
  if (step == TlsSession::Step::Done) return {};
  return concat("TLS handshake failed: ",
                step == TlsSession::Step::Failed ? socket.tls()->problem() : "no answer in time");
}

void Transport::begin(Call& call, Deadline deadline) {
  call_ = &call;
  deadline_ = deadline;
  interruption_ = 0;
}

bool Transport::has_lost_socket() const {
  return std::ranges::any_of(sockets_, [](int socket) { return is_ready(socket, POLLIN); });
}

bool Transport::wait(std::span<const pollfd> sockets, Deadline deadline) {
  if (call_ == nullptr || interruption_ != 0) return false;
  for (const pollfd& socket : sockets) {
    watch(vm_, socket.fd, (socket.events & POLLOUT) != 0 ? Readiness::Writable : Readiness::Readable);
  }
  const Wake wake = Loop::of(vm_).wait(std::min(deadline, deadline_));
  if (wake != Wake::Ready && wake != Wake::TimedOut) {
    interruption_ = ECANCELED;
  } else if (wake == Wake::TimedOut && deadline_ <= deadline) {
    interruption_ = ETIMEDOUT;
  }
  return interruption_ == 0;
}

// 0 or an errno.
int Transport::connect(const Socket& socket, const SocketAddress& address, Deadline deadline) {
  const int outcome = socket.start_connecting(address);
  if (outcome != EINPROGRESS) return outcome;
  return socket.finish_connecting([&] {
    if (monotonic_nanoseconds() >= deadline) return ETIMEDOUT;
    assert(call_ != nullptr && "a wait that fails then says why");
    const pollfd wanted{socket.descriptor(), POLLOUT, 0};
    return wait({&wanted, 1}, deadline) ? 0 : interruption_;
  });
}

mongoc_stream_t* Transport::connect(const mongoc_uri_t* uri, const mongoc_host_list_t& host, bson_error_t* error) {
  const double timeout =
      mongoc_uri_get_option_as_int32(uri, MONGOC_URI_CONNECTTIMEOUTMS, MONGOC_DEFAULT_CONNECTTIMEOUTMS) / 1e3;
  const Deadline deadline = std::min(deadline_after(timeout), deadline_);
  SocketError problem = SocketError::of(ECANCELED);
  std::vector<SocketAddress> addresses;
  if (call_ != nullptr && interruption_ == 0 && !vm_.failed()) {
    addresses = host.family == AF_UNIX
                    ? resolve_endpoint(*call_, concat("unix://", host.host), deadline, problem).addresses
                    : granted_addresses(vm_, host.host, host.port, AF_UNSPEC, deadline, problem);
    if (addresses.empty() && problem.code == ECANCELED) interruption_ = ECANCELED;
  }
  for (const SocketAddress& address : addresses) {
    Socket socket = Socket::open(vm_, address.storage.ss_family, SOCK_STREAM);
    const int code = socket ? connect(socket, address, deadline) : errno;
    problem = SocketError::of(code);
    if (code == 0) {
      socket.send_without_delay();
      problem.message = encrypt(socket, host, deadline);
      if (problem.message.empty()) return new Stream(*this, std::move(socket));
    }
    socket.close(vm_);
    if (interruption_ != 0) break;
  }
  bson_set_error(error, MONGOC_ERROR_STREAM, MONGOC_ERROR_STREAM_CONNECT, "Failed to connect to: %s: %s",
                 host.host_and_port, problem.message.c_str());
  return nullptr;
}

}  // namespace minphp::mongodb
