// Swoole\Coroutine\Socket: making, connecting and closing one, and its options.
#include "stdlib/concurrency/coroutine/socket.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

#include "base/platform/sockets.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/system.h"

namespace minphp::swoole {
namespace {

enum Slot : std::uint8_t { DescriptorSlot, DomainSlot, TypeSlot, ProtocolSlot, ErrorSlot, MessageSlot };

// Readiness::Readable and Writable as Swoole's scripts name them.
constexpr std::int64_t read_event = 512;
constexpr std::int64_t write_event = 1024;

int to_c_int(std::int64_t number) { return static_cast<int>(std::clamp<std::int64_t>(number, INT_MIN, INT_MAX)); }
sockaddr* writable(SocketAddress& address) { return reinterpret_cast<sockaddr*>(&address.storage); }

std::optional<SocketAddress> unix_address(Vm& vm, std::string_view path) {
  // An abstract name belongs to no folder, so only a grant of all files covers it.
  const bool is_abstract = path.starts_with('\0');
  errno = EACCES;
  if (is_abstract ? !vm.system.grants().all_files : path.find('\0') != std::string_view::npos) return std::nullopt;
  const std::optional<std::string> name =
      is_abstract ? std::string(path) : vm.system.resolve_granted(path, FileAccess::Write);
  if (!name) return std::nullopt;
  SocketAddress address;
  auto& local = reinterpret_cast<sockaddr_un&>(address.storage);
  errno = ENAMETOOLONG;
  if (name->size() >= sizeof local.sun_path) return std::nullopt;
  local.sun_family = AF_UNIX;
  name->copy(local.sun_path, name->size());
  address.size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + name->size());
  return address;
}

Result<void> construct_socket(Call& call, std::int64_t domain, std::int64_t type, std::int64_t protocol) {
  Vm& vm = call.vm();
  auto& socket = call.state<Socket>();
  if (socket.descriptor >= 0) return vm.throw_error("Constructor of Swoole\\Coroutine\\Socket can only be called once");
  // Any other kind could reach addresses that the host's filter never sees.
  const bool is_ordinary =
      (domain == AF_INET || domain == AF_INET6 || domain == AF_UNIX) && (type == SOCK_STREAM || type == SOCK_DGRAM);
  const SystemGrants& grants = vm.system.grants();
  errno = EACCES;
  const int descriptor = grants.network && (is_ordinary || (grants.processes && !grants.address_filter))
                             ? open_socket(vm, to_c_int(domain), to_c_int(type), to_c_int(protocol))
                             : -1;
  if (descriptor < 0) {
    const int error = errno;
    return vm.throw_object(
        make_throwable(vm, vm.registry.builtin_class("Swoole\\Coroutine\\Socket\\Exception"),
                       concat("new Socket() failed. Error: ", std::strerror(error), " [", error, "]"), error));
  }
  socket.adopt(descriptor, to_c_int(domain), to_c_int(type), to_c_int(protocol));
  return {};
}

bool bind(Call& call, std::string_view host, std::int64_t port) {
  auto& socket = call.state<Socket>();
  if (!socket.begin()) return false;
  const std::optional<SocketAddress> address = socket.address_of(host, port, never);
  if (!address) return false;
  const int on = 1;
  if (socket.type == SOCK_STREAM) setsockopt(socket.descriptor, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  return ::bind(socket.descriptor, address->get(), address->size) == 0 || socket.fail(errno);
}

template <int (*ask)(int, sockaddr*, socklen_t*)>
std::optional<SocketAddress> name_of(Socket& socket) {
  SocketAddress address{.size = sizeof(sockaddr_storage)};
  if (!socket.begin()) return std::nullopt;
  if (ask(socket.descriptor, writable(address), &address.size) == 0) return address;
  socket.fail(errno);
  return std::nullopt;
}

template <int (*ask)(int, sockaddr*, socklen_t*)>
Value get_name(Call& call) {
  const std::optional<SocketAddress> address = name_of<ask>(call.state<Socket>());
  return address ? Value(describe_address(call.heap(), *address)) : Value(false);
}

bool listen(Call& call, std::int64_t backlog) {
  auto& socket = call.state<Socket>();
  // One that is not bound would listen on every address.
  const std::optional<SocketAddress> own = name_of<getsockname>(socket);
  if (!own) return false;
  if (socket.domain != AF_UNIX && !call.vm().system.allows(*own->get())) return socket.fail(EACCES);
  return ::listen(socket.descriptor, backlog > 0 ? to_c_int(backlog) : SOMAXCONN) == 0 || socket.fail(errno);
}

std::optional<Value> try_to_accept(Call& call, Socket& socket) {
  const int descriptor =
      open_descriptor(call.vm(), [&] { return platform::accept_connection(socket.descriptor, nullptr, nullptr); });
  if (descriptor < 0) return errno == ECONNABORTED ? std::nullopt : failed_attempt(socket);
  ObjectRef peer = instantiate(call.vm(), "Swoole\\Coroutine\\Socket");
  if (!peer) {
    ::close(descriptor);
    return false;
  }
  peer->state<Socket>().adopt(descriptor, socket.domain, socket.type, socket.protocol);
  peer->state<Socket>().framing = socket.framing;
  return peer;
}

// A server waits for its next client for as long as that takes.
Result<Value> accept(Call& call, double timeout) {
  return keep_attempting<try_to_accept, Readiness::Readable>(call, timeout != 0 ? timeout : -1);
}

bool connect(Call& call, std::string_view host, std::int64_t port, double timeout) {
  auto& socket = call.state<Socket>();
  if (!socket.begin(Readiness::Writable)) return false;
  const Deadline deadline =
      timeout_deadline(timeout != 0 ? timeout : call.vm().state<Options>().socket_connect_timeout);
  const std::optional<SocketAddress> address = socket.address_of(host, port, deadline);
  if (!address) return false;
  if (::connect(socket.descriptor, address->get(), address->size) == 0) return true;
  if (errno != EINPROGRESS) return socket.fail(errno);
  if (!socket.enlist(Readiness::Writable) || !socket.woke_ready(Loop::of(call.vm()).wait(deadline))) return false;
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(socket.descriptor, SOL_SOCKET, SO_ERROR, &error, &size);
  return error == 0 || socket.fail(error);
}

bool check_liveness(Call& call) {
  auto& socket = call.state<Socket>();
  if (!socket.begin()) return false;
  char byte = 0;
  const ssize_t count = recv(socket.descriptor, &byte, 1, MSG_PEEK);
  return count > 0 || (count < 0 && errno == EAGAIN) || socket.fail(count == 0 ? ECONNRESET : errno);
}

bool shut_down(Call& call, std::int64_t how) {
  auto& socket = call.state<Socket>();
  return socket.begin() && (shutdown(socket.descriptor, to_c_int(how)) == 0 || socket.fail(errno));
}

bool close(Call& call) {
  auto& socket = call.state<Socket>();
  if (!socket.begin()) return false;
  socket.close();
  assign(call.vm(), call.self().slot(DescriptorSlot), -1);
  return true;
}

bool is_closed(Call& call) { return call.state<Socket>().descriptor < 0; }

std::int64_t waiter_id(Call& call, std::int64_t event) {
  const auto& socket = call.state<Socket>();
  const Readiness side = event == write_event ? Readiness::Writable : Readiness::Readable;
  return is_watched(call.vm(), socket.descriptor, side) ? socket.last_waiter[static_cast<std::size_t>(side)] : 0;
}

Result<bool> cancel(Call& call, std::int64_t event) {
  Loop& loop = Loop::of(call.vm());
  const std::int64_t id = waiter_id(call, event);
  Strand* waiter = id == Strand::main_id ? &loop.main_strand() : loop.strands.find(id);
  if (waiter == nullptr) return false;
  return loop.hand_over(call, return_true, *waiter, Wake::Cancelled);
}

// Null unless the option is one of the two time-outs, which the kernel would ignore on a non-blocking socket.
double* timeout_option(Socket& socket, std::int64_t level, std::int64_t name) {
  if (level != SOL_SOCKET) return nullptr;
  if (name == SO_RCVTIMEO) return &socket.read_timeout;
  return name == SO_SNDTIMEO ? &socket.write_timeout : nullptr;
}

std::optional<std::array<std::int64_t, 2>> read_pair(Call& call, const Value& given, std::array<const char*, 2> keys) {
  const Array parts = to_array(call.vm(), given);
  std::array<std::int64_t, 2> pair{};
  for (std::size_t index = 0; index < keys.size(); ++index) {
    const Value* part = parts->find_text(keys[index]);
    if (part == nullptr) {
      call.warning("no key \"", keys[index], "\" passed in optval");
      return std::nullopt;
    }
    pair[index] = to_int(call.vm(), *part);
  }
  return pair;
}

Array make_pair(Call& call, std::array<const char*, 2> keys, std::array<std::int64_t, 2> pair) {
  Array parts = Array::hash(call.heap());
  parts->set_text(keys[0], pair[0]);
  parts->set_text(keys[1], pair[1]);
  return parts;
}

bool set_option(Call& call, std::int64_t level, std::int64_t name, const Value& given) {
  auto& socket = call.state<Socket>();
  if (double* timeout = timeout_option(socket, level, name)) {
    const auto time = read_pair(call, given, {"sec", "usec"});
    if (time) *timeout = static_cast<double>((*time)[0]) + (static_cast<double>((*time)[1]) / 1e6);
    return time.has_value();
  }
  std::array<int, 2> numbers{};
  const bool is_linger = level == SOL_SOCKET && name == SO_LINGER;
  if (is_linger) {
    const auto linger = read_pair(call, given, {"l_onoff", "l_linger"});
    if (!linger) return false;
    numbers = {to_c_int((*linger)[0]), to_c_int((*linger)[1])};
  } else {
    numbers[0] = to_c_int(to_int(call.vm(), given));
  }
  if (!socket.begin()) return false;
  const socklen_t size = is_linger ? sizeof numbers : sizeof(int);
  return setsockopt(socket.descriptor, to_c_int(level), to_c_int(name), numbers.data(), size) == 0 ||
         socket.fail(errno);
}

Value get_option(Call& call, std::int64_t level, std::int64_t name) {
  auto& socket = call.state<Socket>();
  if (const double* timeout = timeout_option(socket, level, name)) {
    const auto microseconds = static_cast<std::int64_t>(std::clamp(*timeout, 0.0, 1e12) * 1e6);
    return make_pair(call, {"sec", "usec"}, {microseconds / 1'000'000, microseconds % 1'000'000});
  }
  std::array<int, 2> numbers{};
  const bool is_linger = level == SOL_SOCKET && name == SO_LINGER;
  socklen_t size = is_linger ? sizeof numbers : sizeof(int);
  if (!socket.begin()) return false;
  if (getsockopt(socket.descriptor, to_c_int(level), to_c_int(name), numbers.data(), &size) != 0)
    return socket.fail(errno);
  if (is_linger) return make_pair(call, {"l_onoff", "l_linger"}, {numbers[0], numbers[1]});
  return numbers[0];
}

constexpr auto members = builtin_table(
    member("public $fd = -1"), member("public $domain = 0"), member("public $type = 0"), member("public $protocol = 0"),
    member("public $errCode = 0"), member(R"(public $errMsg = "")"),
    builtin<construct_socket>("__construct(int $domain, int $type, int $protocol = 0)"),
    builtin<bind>("bind(string $address, int $port = 0): bool"), builtin<listen>("listen(int $backlog = 0): bool"),
    builtin<accept>(R"(accept(float $timeout = 0.0): Swoole\Coroutine\Socket|false)"),
    builtin<connect>("connect(string $host, int $port = 0, float $timeout = 0.0): bool"),
    builtin<check_liveness>("checkLiveness(): bool"), builtin<peek>("peek(int $length = 65536): string|false"),
    builtin<receive>("recv(int $length = 65536, float $timeout = 0.0): string|false"),
    builtin<receive>("recvWithBuffer(int $length = 65536, float $timeout = 0.0): string|false"),
    builtin<receive_all>("recvAll(int $length = 65536, float $timeout = 0.0): string|false"),
    builtin<receive_line>("recvLine(int $length = 65536, float $timeout = 0.0): string|false"),
    builtin<receive_packet>("recvPacket(float $timeout = 0.0): string|false"),
    builtin<receive_from>("recvfrom(&$peername, float $timeout = 0.0): string|false"),
    builtin<send_some>("send(string $data, float $timeout = 0.0): int|false"),
    builtin<send_all>("sendAll(string $data, float $timeout = 0.0): int|false"),
    builtin<send_to>("sendto(string $addr, int $port, string $data): int|false"),
    builtin<read_vector>("readVector(array $io_vector, float $timeout = 0.0): array|false"),
    builtin<read_vector_fully>("readVectorAll(array $io_vector, float $timeout = 0.0): array|false"),
    builtin<write_vector>("writeVector(array $io_vector, float $timeout = 0.0): int|false"),
    builtin<write_vector>("writeVectorAll(array $io_vector, float $timeout = 0.0): int|false"),
    builtin<set_protocol>("setProtocol(array $settings): bool"),
    builtin<get_option>("getOption(int $level, int $opt_name): mixed"),
    builtin<set_option>("setOption(int $level, int $opt_name, mixed $opt_value): bool"),
    builtin<get_name<getsockname>>("getsockname(): array|false"),
    builtin<get_name<getpeername>>("getpeername(): array|false"), builtin<waiter_id>("getBoundCid(int $event): int"),
    builtin<cancel>("cancel(int $event = SWOOLE_EVENT_READ): bool"), builtin<shut_down>("shutdown(int $how = 2): bool"),
    builtin<close>("close(): bool"), builtin<is_closed>("isClosed(): bool"));

constexpr auto classes =
    builtin_table(builtin_class<Socket>(R"(class Swoole\Coroutine\Socket; unserializable)", members),
                  builtin_class(R"(class Swoole\Coroutine\Socket\Exception extends Swoole\Exception)"));
constexpr auto class_aliases = builtin_table(alias(R"(Co\Socket)", R"(Swoole\Coroutine\Socket)"),
                                             alias(R"(Co\Socket\Exception)", R"(Swoole\Coroutine\Socket\Exception)"));

#define MINPHP_SYSTEM(name) constant(#name, static_cast<int>(name))
#define MINPHP_ERRNO(name) constant("SOCKET_" #name, name)
constexpr auto constants = builtin_table(
    constant("SWOOLE_EVENT_READ", read_event), constant("SWOOLE_EVENT_WRITE", write_event), MINPHP_SYSTEM(AF_UNIX),
    MINPHP_SYSTEM(AF_INET), MINPHP_SYSTEM(AF_INET6), MINPHP_SYSTEM(SOCK_STREAM), MINPHP_SYSTEM(SOCK_DGRAM),
    MINPHP_SYSTEM(SOCK_RAW), MINPHP_SYSTEM(SOCK_SEQPACKET), MINPHP_SYSTEM(IPPROTO_IP), MINPHP_SYSTEM(IPPROTO_IPV6),
    MINPHP_SYSTEM(IPPROTO_TCP), MINPHP_SYSTEM(IPPROTO_UDP), MINPHP_SYSTEM(SOL_SOCKET), constant("SOL_TCP", IPPROTO_TCP),
    constant("SOL_UDP", IPPROTO_UDP), MINPHP_SYSTEM(SOMAXCONN), MINPHP_SYSTEM(SO_REUSEADDR),
    MINPHP_SYSTEM(SO_REUSEPORT), MINPHP_SYSTEM(SO_KEEPALIVE), MINPHP_SYSTEM(SO_LINGER), MINPHP_SYSTEM(SO_BROADCAST),
    MINPHP_SYSTEM(SO_SNDBUF), MINPHP_SYSTEM(SO_RCVBUF), MINPHP_SYSTEM(SO_SNDTIMEO), MINPHP_SYSTEM(SO_RCVTIMEO),
    MINPHP_SYSTEM(SO_TYPE), MINPHP_SYSTEM(SO_ERROR), MINPHP_SYSTEM(TCP_NODELAY), MINPHP_SYSTEM(TCP_KEEPIDLE),
    MINPHP_SYSTEM(TCP_KEEPINTVL), MINPHP_SYSTEM(TCP_KEEPCNT), MINPHP_SYSTEM(IPV6_V6ONLY), MINPHP_ERRNO(EACCES),
    MINPHP_ERRNO(EADDRINUSE), MINPHP_ERRNO(EADDRNOTAVAIL), MINPHP_ERRNO(EAGAIN), MINPHP_ERRNO(EBADF),
    MINPHP_ERRNO(ECANCELED), MINPHP_ERRNO(ECONNABORTED), MINPHP_ERRNO(ECONNREFUSED), MINPHP_ERRNO(ECONNRESET),
    MINPHP_ERRNO(EHOSTUNREACH), MINPHP_ERRNO(EINPROGRESS), MINPHP_ERRNO(EINTR), MINPHP_ERRNO(EINVAL),
    MINPHP_ERRNO(EISCONN), MINPHP_ERRNO(EMFILE), MINPHP_ERRNO(EMSGSIZE), MINPHP_ERRNO(ENETUNREACH),
    MINPHP_ERRNO(ENFILE), MINPHP_ERRNO(ENOENT), MINPHP_ERRNO(ENOTCONN), MINPHP_ERRNO(EPIPE), MINPHP_ERRNO(ETIMEDOUT),
    MINPHP_ERRNO(EWOULDBLOCK));
#undef MINPHP_SYSTEM
#undef MINPHP_ERRNO

}  // namespace

void Socket::adopt(int open_descriptor, int of_domain, int of_type, int of_protocol) {
  descriptor = open_descriptor;
  domain = of_domain;
  type = of_type;
  protocol = of_protocol;
  read_timeout = vm_.state<Options>().socket_read_timeout;
  write_timeout = vm_.state<Options>().socket_write_timeout;
  const int on = 1;
  if (type == SOCK_STREAM && domain != AF_UNIX) setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  Object& self = Object::holding(*this);
  assign(vm_, self.slot(DescriptorSlot), descriptor);
  assign(vm_, self.slot(DomainSlot), domain);
  assign(vm_, self.slot(TypeSlot), type);
  assign(vm_, self.slot(ProtocolSlot), protocol);
}

void Socket::close() {
  if (descriptor < 0) return;
  forget_descriptor(vm_, descriptor);
  ::close(std::exchange(descriptor, -1));
}

bool Socket::fail(int error, std::string_view message) {
  has_error_ = error != 0;
  if (has_error_) fail_with(vm_, error);
  if (has_error_ && message.empty()) message = std::strerror(error);
  Object& self = Object::holding(*this);
  assign(vm_, self.slot(ErrorSlot), error);
  assign(vm_, self.slot(MessageSlot), String(vm_.heap, message));
  return false;
}

bool Socket::begin() {
  if (has_error_) fail(0);
  return descriptor >= 0 || fail(EBADF);
}

bool Socket::begin(Readiness side) {
  if (!is_watched(vm_, descriptor, side)) return begin();
  vm_.throw_new("Swoole\\Error", "Socket#", descriptor, " has already been bound to another coroutine#",
                last_waiter[static_cast<std::size_t>(side)], ", ", side == Readiness::Readable ? "reading" : "writing",
                " of the same socket in coroutine#", Loop::of(vm_).current().id, " at the same time is not allowed");
  return false;
}

Deadline Socket::deadline_for(Readiness side, double timeout) const {
  if (timeout == 0) timeout = side == Readiness::Readable ? read_timeout : write_timeout;
  return timeout_deadline(timeout);
}

bool Socket::enlist(Readiness side) {
  last_waiter[static_cast<std::size_t>(side)] = Loop::of(vm_).current().id;
  return watch(vm_, descriptor, side);
}

bool Socket::woke_ready(Wake wake) {
  if (wake == Wake::Ready && descriptor >= 0) return true;
  return fail(wake == Wake::TimedOut ? ETIMEDOUT : ECANCELED);
}

bool Socket::await_retry(Readiness side, Deadline deadline) {
  if (errno != EAGAIN) return fail(errno);
  return enlist(side) && woke_ready(Loop::of(vm_).wait(deadline));
}

std::optional<SocketAddress> Socket::address_of(std::string_view host, std::int64_t port, Deadline deadline) {
  if (domain == AF_UNIX) {
    std::optional<SocketAddress> address = unix_address(vm_, host);
    if (!address) fail(errno);
    return address;
  }
  if (port < 0 || port > UINT16_MAX) {
    fail(EINVAL, concat("Invalid port [", port, "]"));
    return std::nullopt;
  }
  const Resolution found = resolve_host(vm_, host, static_cast<std::uint16_t>(port), domain, deadline);
  if (!woke_ready(found.wake)) return std::nullopt;
  for (const SocketAddress& address : found.addresses) {
    if (vm_.system.allows(*address.get())) return address;
  }
  if (found.addresses.empty()) {
    fail(ResolveFailed, "DNS Lookup resolve failed");
  } else {
    fail(EACCES);
  }
  return std::nullopt;
}

std::string address_text(const SocketAddress& address) {
  if (address.storage.ss_family == AF_UNIX) {
    const auto& local = reinterpret_cast<const sockaddr_un&>(address.storage);
    const std::string_view path(local.sun_path, address.size - offsetof(sockaddr_un, sun_path));
    return std::string(path.starts_with('\0') ? path : path.substr(0, path.find('\0')));
  }
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(address.get(), address.size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

Array describe_address(Heap& heap, const SocketAddress& address) {
  const int family = address.storage.ss_family;
  Array parts = Array::hash(heap);
  parts->set_text("address", String(heap, address_text(address)));
  // Both internet families have the port in the same place.
  const bool has_port = family == AF_INET || family == AF_INET6;
  parts->set_text("port", has_port ? ntohs(reinterpret_cast<const sockaddr_in&>(address.storage).sin_port) : 0);
  return parts;
}

std::optional<Value> failed_attempt(Socket& socket) {
  if (errno == EAGAIN) return std::nullopt;
  return socket.fail(errno);
}

extern constexpr Builtins socket_builtins{.classes = classes, .constants = constants, .class_aliases = class_aliases};

}  // namespace minphp::swoole
