// Making sockets: servers, clients, accepted connections and pairs.
#include "stdlib/php/standard/network/connections.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <cmath>
#include <cstring>

#include "base/platform/sockets.h"
#include "stdlib/io/context.h"
#include "stdlib/io/stream_builtin.h"
#include "stdlib/io/stream_wait.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

enum ClientFlag : std::uint8_t { Persistent = 1, AsyncConnect = 2, Connect = 4 };
enum ServerFlag : std::uint8_t { Bind = 4, Listen = 8 };

// One attempt to open a socket at a URL, which may stand for several addresses.
class Opening {
 public:
  Opening(Call& call, std::string_view url, Ref<Resource> context, double timeout)
      : call_(call), url_(url), context_(std::move(context)) {
    // As in PHP, the time-out starts once the name is known: asynchronous clients pass 0.
    endpoint_ = resolve_endpoint(call, url, never, error_);
    deadline_ = deadline_after(timeout);
  }

  void listen(std::int64_t flags) {
    try_each_address([&](SocketStream& stream, const SocketAddress& address) {
      const Socket& socket = stream.socket;
      if (endpoint_.type == SOCK_STREAM) socket.reuse_address();
      if ((flags & Bind) != 0 && !socket.bind(address)) return errno;
      stream.is_listener = (flags & Listen) != 0;
      stream.tls_method = endpoint_.tls_versions;
      // PHP's default of 32 drops connections that arrive in a burst.
      const Value backlog = option("backlog");
      const auto length = backlog.is_set() ? static_cast<int>(to_int(call_.vm(), backlog)) : SOMAXCONN;
      return stream.is_listener && !socket.listen(length) ? errno : 0;
    });
  }

  void connect(bool waits) {
    // As in PHP, even an asynchronous client waits for its handshake.
    const bool is_secure = endpoint_.tls_versions != 0;
    if (is_secure && !std::exchange(waits, true) && deadline_ <= monotonic_nanoseconds()) {
      deadline_ = deadline_after(default_socket_timeout(call_.vm()));
    }
    try_each_address([&](SocketStream& stream, const SocketAddress& address) {
      const Socket& socket = stream.socket;
      if (const int error = bind_client(socket, address.storage.ss_family)) return error;
      const HookedWait hooked(call_.vm(), stream.hooks());
      // A Unix socket whose server's queue is full cannot be waited for.
      for (Backoff backoff;;) {
        const int error = socket.start_connecting(address);
        if (error == EINPROGRESS) return waits ? socket.finish_connecting(call_.vm(), deadline_) : 0;
        if (error != EAGAIN || !waits) return error;
        if (monotonic_nanoseconds() >= deadline_) return ETIMEDOUT;
        if (!backoff.pause(call_.vm())) return ECANCELED;
      }
    });
    if (!opened_ || !is_secure) return;
    error_ = {};
    const std::int64_t method = endpoint_.tls_versions | tls_client_bit;
    if (!secure_stream(call_, *as_socket(*opened_), method, deadline_, error_.message)) opened_ = nullptr;
  }

  // Null if it has failed.
  Ref<SocketStream> outcome(SocketError& error) {
    error = error_;
    return Ref<SocketStream>(opened_ ? as_socket(*opened_) : nullptr);
  }

  // PHP gives a server's errors no number.
  void forget_error_code() { error_.code = 0; }

  Value finish(Reference* error_code, Reference* error_message) {
    Vm& vm = call_.vm();
    if (opened_) error_ = {};
    if (!opened_) warn_about(call_, {}, {"Unable to connect to ", url_, " (", error_.message, ")"});
    if (error_code != nullptr && !vm.failed()) assign(vm, *error_code, error_.code);
    if (error_message != nullptr && !vm.failed()) assign(vm, *error_message, call_.string(error_.message));
    return or_false(std::move(opened_));
  }

 private:
  [[nodiscard]] Value option(std::string_view name) const { return context_option(context_, "socket", name); }

  // Accepted connections inherit these from their listener.
  void apply_options(const Socket& socket) const {
    struct Switch {
      std::string_view name;
      int level;
      int option;
    };
    constexpr std::array switches{
        Switch{"so_reuseport", SOL_SOCKET, SO_REUSEPORT}, Switch{"so_broadcast", SOL_SOCKET, SO_BROADCAST},
        Switch{"so_keepalive", SOL_SOCKET, SO_KEEPALIVE}, Switch{"ipv6_v6only", IPPROTO_IPV6, IPV6_V6ONLY},
        Switch{"tcp_nodelay", IPPROTO_TCP, TCP_NODELAY}};
    for (const Switch& known : switches) {
      if (const Value given = option(known.name); given.is_set()) {
        socket.set_option(known.level, known.option, is_truthy(given) ? 1 : 0);
      }
    }
  }

  // `prepare` gives 0 or an errno.
  template <typename Prepare>
  void try_each_address(Prepare prepare) {
    Vm& vm = call_.vm();
    for (const SocketAddress& address : endpoint_.addresses) {
      if (vm.failed() || error_.code == ECANCELED || error_.code == ETIMEDOUT) return;
      Socket socket = Socket::open(vm, address.storage.ss_family, endpoint_.type);
      if (!socket) {
        error_ = SocketError::of(errno);
        continue;
      }
      apply_options(socket);
      auto made = make_resource<SocketStream>(vm, std::move(socket), endpoint_.kind, default_socket_timeout(vm));
      if (const int error = prepare(*made, address)) {
        error_ = SocketError::of(error);
        continue;
      }
      made->uri = call_.string(url_);
      made->context = context_;
      opened_ = std::move(made);
      return;
    }
  }

  int bind_client(const Socket& socket, int family) {
    const Value given = option("bindto");
    if (!given.is_set() || family == AF_UNIX) return 0;
    if (!given.is_string()) return EINVAL;
    // "0:7000" is PHP's way to say any address of either family.
    std::string text(given.as_string().view());
    if (text.empty()) return 0;
    if (text.find(':') == std::string::npos || text.ends_with(']')) text += ":0";
    if (text.starts_with("0:")) text.replace(0, 1, family == AF_INET6 ? "[::]" : "0.0.0.0");
    SocketError error;
    const std::vector<SocketAddress> local = resolve_host_and_port(call_, text, family, deadline_, error);
    if (local.empty()) return error.code != 0 ? error.code : EADDRNOTAVAIL;
    return socket.bind(local[0]) ? 0 : errno;
  }

  Call& call_;
  std::string_view url_;
  Ref<Resource> context_;
  Deadline deadline_ = never;
  Endpoint endpoint_;
  SocketError error_;
  Ref<Stream> opened_;
};

// Nothing on failure.
std::optional<double> timeout_argument(Call& call, std::size_t number, std::optional<double> given) {
  if (!given) return default_socket_timeout(call.vm());
  if (std::isfinite(*given)) return given;
  call.value_error(number, "must be a finite value");
  return std::nullopt;
}

Result<Value> socket_server(Call& call, std::string_view url, Reference* error_code, Reference* error_message,
                            std::int64_t flags, Resource* given_context) {
  Ref<Resource> context = context_argument(call, given_context);
  if (!context) return Failed{};
  Opening opening(call, url, std::move(context), -1);
  opening.listen(flags);
  opening.forget_error_code();
  return opening.finish(error_code, error_message);
}

Result<Value> socket_client(Call& call, std::string_view url, Reference* error_code, Reference* error_message,
                            std::optional<double> given_timeout, std::int64_t flags, Resource* given_context) {
  const std::optional<double> timeout = timeout_argument(call, 4, given_timeout);
  Ref<Resource> context = timeout ? context_argument(call, given_context) : nullptr;
  if (!context) return Failed{};
  Opening opening(call, url, std::move(context), *timeout);
  opening.connect((flags & AsyncConnect) == 0);
  return opening.finish(error_code, error_message);
}

Result<Value> fsockopen(Call& call, std::string_view host, std::int64_t port, Reference* error_code,
                        Reference* error_message, std::optional<double> given_timeout) {
  const std::optional<double> timeout = timeout_argument(call, 5, given_timeout);
  if (!timeout) return Failed{};
  const std::string url = port > 0 ? concat(host, ":", port) : std::string(host);
  Opening opening(call, url, nullptr, *timeout);
  opening.connect(true);
  return opening.finish(error_code, error_message);
}

// Nothing, with errno set, if there is none.
Socket next_connection(Stream& listener, StreamWait& wait, SocketAddress& peer) {
  while (!wait.is_abandoned()) {
    Socket connection = Socket::accept(wait.call.vm(), listener, &peer);
    const int error = errno;
    if (connection) return connection;
    if (error == EINTR || error == ECONNABORTED) continue;
    if (error == EAGAIN && wait.timeout != 0 && wait.wait()) continue;
    // Only other coroutines can free a descriptor, and a loop around accept would never let them.
    if ((error == EMFILE || error == ENFILE) && !Loop::is_alone(wait.call.vm())) {
      Loop::of(wait.call.vm()).wait(deadline_after(0.01));
    }
    errno = error == EAGAIN ? ETIMEDOUT : error;
    break;
  }
  return {};
}

Result<Value> socket_accept(Call& call, Stream& listener, std::optional<double> given_timeout, Reference* peer_name) {
  StreamWait wait(call, listener, Readiness::Readable, Waiting::Parked);
  const std::optional<double> timeout = timeout_argument(call, 2, given_timeout);
  if (!timeout) return Failed{};
  // As in PHP, the time-out alone decides whether this waits. Any number of coroutines may accept at once.
  wait.timeout = *timeout;
  wait.waiting = Waiting::Parked;
  wait.is_exclusive = false;
  SocketAddress peer;
  Socket connection = next_connection(listener, wait, peer);
  if (!connection) {
    if (!wait.is_abandoned()) warn_about(call, {}, {"Accept failed: ", std::strerror(errno)});
    return listener.unless_parked(false);
  }
  auto socket =
      make_resource<SocketStream>(call.vm(), std::move(connection), listener.transport_name, listener.timeout);
  socket->context = listener.context;
  if (const SocketStream* server = as_socket(listener); server != nullptr && server->tls_method != 0) {
    std::string problem;
    if (!secure_stream(call, *socket, server->tls_method, deadline_after(listener.timeout), problem)) {
      warn_about(call, {}, {"Accept failed: The TLS handshake failed"});
      return Value(false);
    }
  }
  if (peer_name != nullptr) assign(call.vm(), *peer_name, call.string(address_text(peer)));
  return socket;
}

Value socket_pair(Call& call, std::int64_t domain, std::int64_t type, std::int64_t protocol) {
  Vm& vm = call.vm();
  errno = EACCES;
  const std::array<int, 2> ends = vm.system.grants().network
                                      ? open_socket_pair(vm, static_cast<int>(domain), static_cast<int>(type),
                                                         static_cast<int>(protocol), platform::Blocking::No)
                                      : std::array{-1, -1};
  if (ends[0] < 0) {
    call.warning("Failed to create sockets: [", errno, "]: ", std::strerror(errno));
    return false;
  }
  Array pair(vm.heap, 2);
  for (const int end : ends) {
    pair->append(
        make_resource<SocketStream>(vm, Socket(OwnedDescriptor(end)), "generic_socket", default_socket_timeout(vm)));
  }
  return pair;
}

constexpr auto functions = builtin_table(
    builtin<socket_server>("stream_socket_server(string $address, &$error_code = null, &$error_message = null, "
                           "int $flags = STREAM_SERVER_BIND | STREAM_SERVER_LISTEN, ?resource $context = null)"),
    builtin<socket_client>("stream_socket_client(string $address, &$error_code = null, &$error_message = null, "
                           "?float $timeout = null, int $flags = STREAM_CLIENT_CONNECT, ?resource $context = null)"),
    builtin<fsockopen>("fsockopen(string $hostname, int $port = -1, &$error_code = null, &$error_message = null, "
                       "?float $timeout = null)"),
    builtin<fsockopen>("pfsockopen(string $hostname, int $port = -1, &$error_code = null, &$error_message = null, "
                       "?float $timeout = null)"),
    builtin<socket_accept>("stream_socket_accept(resource $socket, ?float $timeout = null, &$peer_name = null)"),
    builtin<transport_names>("stream_get_transports(): array"),
    builtin<socket_pair>("stream_socket_pair(int $domain, int $type, int $protocol): array|false"));

constexpr auto constants = builtin_table(
    constant("STREAM_CLIENT_PERSISTENT", Persistent), constant("STREAM_CLIENT_ASYNC_CONNECT", AsyncConnect),
    constant("STREAM_CLIENT_CONNECT", Connect), constant("STREAM_SERVER_BIND", Bind),
    constant("STREAM_SERVER_LISTEN", Listen), constant("STREAM_PF_INET", AF_INET),
    constant("STREAM_PF_INET6", AF_INET6), constant("STREAM_PF_UNIX", AF_UNIX),
    constant("STREAM_IPPROTO_IP", IPPROTO_IP), constant("STREAM_IPPROTO_TCP", IPPROTO_TCP),
    constant("STREAM_IPPROTO_UDP", IPPROTO_UDP), constant("STREAM_IPPROTO_ICMP", IPPROTO_ICMP),
    constant("STREAM_IPPROTO_RAW", IPPROTO_RAW), constant("STREAM_SOCK_STREAM", SOCK_STREAM),
    constant("STREAM_SOCK_DGRAM", SOCK_DGRAM), constant("STREAM_SOCK_RAW", SOCK_RAW),
    constant("STREAM_SOCK_SEQPACKET", SOCK_SEQPACKET), constant("STREAM_SOCK_RDM", SOCK_RDM));

constexpr auto settings = builtin_table(setting("default_socket_timeout", "60"));

}  // namespace

Ref<SocketStream> connect_stream(Call& call, std::string_view url, Ref<Resource> context, double timeout,
                                 SocketError& error) {
  Opening opening(call, url, std::move(context), timeout);
  opening.connect(true);
  return opening.outcome(error);
}

extern constexpr Builtins connection_builtins{.functions = functions, .constants = constants, .settings = settings};

}  // namespace minphp
