// Swoole\Coroutine\Socket: making, connecting and closing one, and its options.
#include "stdlib/concurrency/coroutine/socket.h"

#include <netinet/tcp.h>
#include <sys/un.h>

#include <netinet/in.h>
#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

#include "vm/sdk/builtin.h"
#include "vm/sdk/system.h"

namespace minphp::swoole {
namespace {

enum Slot : std::uint8_t { DescriptorSlot, DomainSlot, TypeSlot, ProtocolSlot, ErrorSlot, MessageSlot };

// Readiness::Readable and Writable as Swoole's scripts name them.
constexpr std::int64_t read_event = 512;
constexpr std::int64_t write_event = 1024;

int to_c_int(std::int64_t number) { return static_cast<int>(std::clamp<std::int64_t>(number, INT_MIN, INT_MAX)); }

std::optional<SocketAddress> unix_address(Vm& vm, std::string_view path) {
  // An abstract name belongs to no folder, so only a grant of all files covers it.
  const bool is_abstract = path.starts_with('\0');
  errno = EACCES;
  if (is_abstract ? !vm.system.grants().all_files : path.find('\0') != std::string_view::npos) return std::nullopt;
  const std::optional<std::string> name =
      is_abstract ? std::string(path) : vm.system.resolve_granted(path, FileAccess::Write);
  if (!name) return std::nullopt;
  errno = ENAMETOOLONG;
  if (name->size() >= sizeof(sockaddr_un::sun_path)) return std::nullopt;
  return local_address(*name);
}

Result<void> construct_socket(Call& call, std::int64_t domain, std::int64_t type, std::int64_t protocol) {
  Vm& vm = call.vm();
  auto& self = call.state<SocketObject>();
  if (self.socket) return vm.throw_error("Constructor of Swoole\\Coroutine\\Socket can only be called once");
  // Any other kind could reach addresses that the host's filter never sees.
  const bool is_ordinary =
      (domain == AF_INET || domain == AF_INET6 || domain == AF_UNIX) && (type == SOCK_STREAM || type == SOCK_DGRAM);
  const SystemGrants& grants = vm.system.grants();
  errno = EACCES;
  const bool is_granted = grants.network && (is_ordinary || (grants.processes && !grants.address_filter));
  Socket opened = is_granted ? Socket::open(vm, to_c_int(domain), to_c_int(type), to_c_int(protocol)) : Socket();
  if (!opened) {
    const int error = errno;
    return vm.throw_object(
        make_throwable(vm, vm.registry.builtin_class("Swoole\\Coroutine\\Socket\\Exception"),
                       concat("new Socket() failed. Error: ", std::strerror(error), " [", error, "]"), error));
  }
  self.adopt(std::move(opened), to_c_int(domain), to_c_int(type), to_c_int(protocol));
  return {};
}

bool bind(Call& call, std::string_view host, std::int64_t port) {
  auto& self = call.state<SocketObject>();
  if (!self.begin()) return false;
  const std::optional<SocketAddress> address = self.address_of(host, port, never);
  if (!address) return false;
  if (self.type == SOCK_STREAM) self.socket.reuse_address();
  return self.socket.bind(*address) || self.fail(errno);
}

template <auto ask>
std::optional<SocketAddress> name_of(SocketObject& self) {
  if (!self.begin()) return std::nullopt;
  const std::optional<SocketAddress> address = (self.socket.*ask)();
  if (!address) self.fail(errno);
  return address;
}

template <auto ask>
Value get_name(Call& call) {
  const std::optional<SocketAddress> address = name_of<ask>(call.state<SocketObject>());
  return address ? Value(describe_address(call.heap(), *address)) : Value(false);
}

bool listen(Call& call, std::int64_t backlog) {
  auto& self = call.state<SocketObject>();
  // One that is not bound would listen on every address.
  const std::optional<SocketAddress> own = name_of<&Socket::own_address>(self);
  if (!own) return false;
  if (self.domain != AF_UNIX && !call.vm().system.allows(*own->get())) return self.fail(EACCES);
  return self.socket.listen(backlog > 0 ? to_c_int(backlog) : SOMAXCONN) || self.fail(errno);
}

std::optional<Value> try_to_accept(Call& call, SocketObject& self) {
  Socket connection = Socket::accept(call.vm(), self.socket);
  if (!connection) return errno == ECONNABORTED ? std::nullopt : failed_attempt(self);
  ObjectRef peer = instantiate(call.vm(), "Swoole\\Coroutine\\Socket");
  if (!peer) return false;
  peer->state<SocketObject>().adopt(std::move(connection), self.domain, self.type, self.protocol);
  peer->state<SocketObject>().framing = self.framing;
  return peer;
}

// A server waits for its next client for as long as that takes.
Result<Value> accept(Call& call, double timeout) {
  return keep_attempting<try_to_accept, Readiness::Readable>(call, timeout != 0 ? timeout : -1);
}

bool connect(Call& call, std::string_view host, std::int64_t port, double timeout) {
  auto& self = call.state<SocketObject>();
  if (!self.begin(Readiness::Writable)) return false;
  const Deadline deadline =
      timeout_deadline(timeout != 0 ? timeout : call.vm().state<Options>().socket_connect_timeout);
  const std::optional<SocketAddress> address = self.address_of(host, port, deadline);
  if (!address) return false;
  int error = self.socket.start_connecting(*address);
  if (error == EINPROGRESS) {
    const auto wait = [&] {
      if (!self.enlist(Readiness::Writable)) return ECANCELED;
      const Wake wake = Loop::of(call.vm()).wait(deadline);
      return wake == Wake::Ready ? 0 : (wake == Wake::TimedOut ? ETIMEDOUT : ECANCELED);
    };
    // As in Swoole, other coroutines get a turn even if the outcome is known already.
    error = wait();
    if (error == 0) error = self.socket.finish_connecting(wait);
  }
  return error == 0 || self.fail(error);
}

bool check_liveness(Call& call) {
  auto& self = call.state<SocketObject>();
  if (!self.begin()) return false;
  const ssize_t count = self.socket.peek();
  return count > 0 || (count < 0 && errno == EAGAIN) || self.fail(count == 0 ? ECONNRESET : errno);
}

bool shut_down(Call& call, std::int64_t how) {
  auto& self = call.state<SocketObject>();
  return self.begin() && (self.socket.shut_down(to_c_int(how)) || self.fail(errno));
}

bool close(Call& call) {
  auto& self = call.state<SocketObject>();
  if (!self.begin()) return false;
  self.socket.close(call.vm());
  assign(call.vm(), call.self().slot(DescriptorSlot), -1);
  return true;
}

bool is_closed(Call& call) { return !call.state<SocketObject>().socket; }

std::int64_t waiter_id(Call& call, std::int64_t event) {
  const auto& self = call.state<SocketObject>();
  const Readiness side = event == write_event ? Readiness::Writable : Readiness::Readable;
  return is_watched(call.vm(), self.socket.descriptor(), side) ? self.last_waiter[static_cast<std::size_t>(side)] : 0;
}

Result<bool> cancel(Call& call, std::int64_t event) {
  Loop& loop = Loop::of(call.vm());
  const std::int64_t id = waiter_id(call, event);
  Strand* waiter = id == Strand::main_id ? &loop.main_strand() : loop.strands.find(id);
  if (waiter == nullptr) return false;
  return loop.hand_over(call, return_true, *waiter, Wake::Cancelled);
}

// Null unless the option is one of the two time-outs, which the kernel would ignore on a non-blocking socket.
double* timeout_option(SocketObject& self, std::int64_t level, std::int64_t name) {
  if (level != SOL_SOCKET) return nullptr;
  if (name == SO_RCVTIMEO) return &self.read_timeout;
  return name == SO_SNDTIMEO ? &self.write_timeout : nullptr;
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
  auto& self = call.state<SocketObject>();
  if (double* timeout = timeout_option(self, level, name)) {
    const auto time = read_pair(call, given, {"sec", "usec"});
    if (time) *timeout = static_cast<double>((*time)[0]) + (static_cast<double>((*time)[1]) / 1e6);
    return time.has_value();
  }
  const auto set = [&](const auto& value) {
    return self.begin() && (self.socket.set_option(to_c_int(level), to_c_int(name), value) || self.fail(errno));
  };
  if (level != SOL_SOCKET || name != SO_LINGER) return set(to_c_int(to_int(call.vm(), given)));
  const auto pair = read_pair(call, given, {"l_onoff", "l_linger"});
  return pair && set(linger{.l_onoff = to_c_int((*pair)[0]), .l_linger = to_c_int((*pair)[1])});
}

Value get_option(Call& call, std::int64_t level, std::int64_t name) {
  auto& self = call.state<SocketObject>();
  if (const double* timeout = timeout_option(self, level, name)) {
    const auto microseconds = static_cast<std::int64_t>(std::clamp(*timeout, 0.0, 1e12) * 1e6);
    return make_pair(call, {"sec", "usec"}, {microseconds / 1'000'000, microseconds % 1'000'000});
  }
  const auto get = [&](auto& value) {
    return self.begin() && (self.socket.get_option(to_c_int(level), to_c_int(name), value) || self.fail(errno));
  };
  if (level == SOL_SOCKET && name == SO_LINGER) {
    linger pair{};
    return get(pair) ? Value(make_pair(call, {"l_onoff", "l_linger"}, {pair.l_onoff, pair.l_linger})) : Value(false);
  }
  int number = 0;
  return get(number) ? Value(number) : Value(false);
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
    builtin<get_name<&Socket::own_address>>("getsockname(): array|false"),
    builtin<get_name<&Socket::peer_address>>("getpeername(): array|false"),
    builtin<waiter_id>("getBoundCid(int $event): int"), builtin<cancel>("cancel(int $event = SWOOLE_EVENT_READ): bool"),
    builtin<shut_down>("shutdown(int $how = 2): bool"), builtin<close>("close(): bool"),
    builtin<is_closed>("isClosed(): bool"));

constexpr auto classes =
    builtin_table(builtin_class<SocketObject>(R"(class Swoole\Coroutine\Socket; unserializable)", members),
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

void SocketObject::adopt(Socket opened, int of_domain, int of_type, int of_protocol) {
  socket = std::move(opened);
  domain = of_domain;
  type = of_type;
  protocol = of_protocol;
  read_timeout = vm_.state<Options>().socket_read_timeout;
  write_timeout = vm_.state<Options>().socket_write_timeout;
  if (type == SOCK_STREAM && domain != AF_UNIX) socket.send_without_delay();
  Object& self = Object::holding(*this);
  assign(vm_, self.slot(DescriptorSlot), socket.descriptor());
  assign(vm_, self.slot(DomainSlot), domain);
  assign(vm_, self.slot(TypeSlot), type);
  assign(vm_, self.slot(ProtocolSlot), protocol);
}

bool SocketObject::fail(int error, std::string_view message) {
  has_error_ = error != 0;
  if (has_error_) fail_with(vm_, error);
  if (has_error_ && message.empty()) message = std::strerror(error);
  Object& self = Object::holding(*this);
  assign(vm_, self.slot(ErrorSlot), error);
  assign(vm_, self.slot(MessageSlot), String(vm_.heap, message));
  return false;
}

bool SocketObject::begin() {
  if (has_error_) fail(0);
  return socket || fail(EBADF);
}

bool SocketObject::begin(Readiness side) {
  if (!is_watched(vm_, socket.descriptor(), side)) return begin();
  vm_.throw_new("Swoole\\Error", "Socket#", socket.descriptor(), " has already been bound to another coroutine#",
                last_waiter[static_cast<std::size_t>(side)], ", ", side == Readiness::Readable ? "reading" : "writing",
                " of the same socket in coroutine#", Loop::of(vm_).current().id, " at the same time is not allowed");
  return false;
}

Deadline SocketObject::deadline_for(Readiness side, double timeout) const {
  if (timeout == 0) timeout = side == Readiness::Readable ? read_timeout : write_timeout;
  return timeout_deadline(timeout);
}

bool SocketObject::enlist(Readiness side) {
  last_waiter[static_cast<std::size_t>(side)] = Loop::of(vm_).current().id;
  return watch(vm_, socket.descriptor(), side);
}

bool SocketObject::woke_ready(Wake wake) {
  if (wake == Wake::Ready && socket) return true;
  return fail(wake == Wake::TimedOut ? ETIMEDOUT : ECANCELED);
}

bool SocketObject::await_retry(Readiness side, Deadline deadline) {
  if (errno != EAGAIN) return fail(errno);
  return enlist(side) && woke_ready(Loop::of(vm_).wait(deadline));
}

std::optional<SocketAddress> SocketObject::address_of(std::string_view host, std::int64_t port, Deadline deadline) {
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

Array describe_address(Heap& heap, const SocketAddress& address) {
  Array parts = Array::hash(heap);
  parts->set_text("address", String(heap, text_without_port(address)));
  parts->set_text("port", port_of(address));
  return parts;
}

std::optional<Value> failed_attempt(SocketObject& self) {
  if (errno == EAGAIN) return std::nullopt;
  return self.fail(errno);
}

extern constexpr Builtins socket_builtins{.classes = classes, .constants = constants, .class_aliases = class_aliases};

}  // namespace minphp::swoole
