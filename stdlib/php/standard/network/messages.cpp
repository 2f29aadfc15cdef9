// What only sockets can do: datagrams, urgent data, names and half-closing.
#include <cstring>

#include "stdlib/io/endpoint.h"
#include "stdlib/io/socket_stream.h"
#include "stdlib/io/stream_builtin.h"
#include "stdlib/io/stream_wait.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum MessageFlag : std::uint8_t { OutOfBand = 1, Peek = 2 };

int system_flags(std::int64_t flags) {
  return ((flags & OutOfBand) != 0 ? MSG_OOB : 0) | ((flags & Peek) != 0 ? MSG_PEEK : 0);
}

bool is_socket(const Stream& stream) { return stream.transport == Stream::Transport::Socket; }

// PHP lets these calls go past the encryption, which sends plain text or breaks the connection.
bool refuses_raw_use(Call& call, Stream& stream) {
  if (!is_socket(stream) || !as_socket(stream)->encryption) return false;
  call.value_error(1, "must not be an encrypted stream");
  return true;
}

Value get_name(Call& call, Stream& stream, bool remote) {
  if (!is_socket(stream)) return false;
  const Socket& socket = as_socket(stream)->socket;
  const std::optional<SocketAddress> address = remote ? socket.peer_address() : socket.own_address();
  const std::string name = address ? address_text(*address) : "";
  return name.empty() ? Value(false) : Value(call.string(name));
}

// As in PHP, this goes past the stream's buffer and has no time-out.
Result<Value> receive_from(Call& call, Stream& stream, std::int64_t length, std::int64_t flags, Reference* sender) {
  StreamWait wait(call, stream, Readiness::Readable, Waiting::Parked);
  wait.timeout = -1;
  if (length < 1) return call.value_error(2, "must be greater than 0");
  if (refuses_raw_use(call, stream) || !wait.may_read()) return Failed{};
  constexpr std::int64_t largest_message = 16 << 20;
  while (is_socket(stream) && !wait.is_abandoned()) {
    const auto size = static_cast<std::size_t>(std::min(length, largest_message));
    ReadBuffer message(call.heap());
    const std::span<char> space = message.reserve(size);
    if (space.empty()) return Failed{};
    SocketAddress address;
    const ssize_t count = as_socket(stream)->socket.receive_from(space, system_flags(flags), &address);
    if (count >= 0) {
      if (sender != nullptr) assign(call.vm(), *sender, call.string(address_text(address)));
      return call.string({space.data(), static_cast<std::size_t>(count)});
    }
    if (errno != EAGAIN || wait.waiting == Waiting::Never || (flags & OutOfBand) != 0 || !wait.wait()) break;
  }
  if (sender != nullptr && !wait.is_abandoned()) assign(call.vm(), *sender, nullptr);
  return stream.unless_parked(false);
}

Value send_to(Call& call, Stream& stream, std::string_view data, std::int64_t flags, std::string_view destination) {
  if (!is_socket(stream) || refuses_raw_use(call, stream)) return -1;
  const Socket& socket = as_socket(stream)->socket;
  SocketAddress target;
  if (!destination.empty()) {
    SocketError error;
    const SocketAddress own = socket.own_address().value_or(SocketAddress());
    // An IPv6 socket can also reach IPv4 addresses.
    const int family = own.storage.ss_family == AF_INET ? AF_INET : AF_UNSPEC;
    const std::vector<SocketAddress> found = resolve_host_and_port(call, destination, family, never, error);
    if (found.empty()) {
      const std::string problem = concat("Failed to parse `", destination, "' into a valid network address");
      warn_about(call, {}, {error.code == EACCES ? error.message : problem});
      return false;
    }
    target = found[0];
  }
  StreamWait wait(call, stream, Readiness::Writable, Waiting::Here);
  wait.timeout = -1;
  wait.is_exclusive = false;
  std::size_t sent = 0;
  for (;;) {
    const ssize_t count =
        socket.send_to(data.substr(sent), system_flags(flags & OutOfBand), destination.empty() ? nullptr : &target);
    const int error = errno;
    sent += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    if (count >= 0 && (sent == data.size() || wait.waiting == Waiting::Never)) return sent;
    if (count >= 0 || (error == EAGAIN && wait.waiting != Waiting::Never && wait.wait())) continue;
    if (sent > 0) return sent;
    if (!wait.is_abandoned()) call.warning(std::strerror(error), "\n");
    return -1;
  }
}

Result<bool> socket_shutdown(Call& call, Stream& stream, std::int64_t mode) {
  if (mode != SHUT_RD && mode != SHUT_WR && mode != SHUT_RDWR) {
    return call.value_error(2, "must be one of STREAM_SHUT_RD, STREAM_SHUT_WR, or STREAM_SHUT_RDWR");
  }
  if (is_socket(stream) && mode != SHUT_RD) as_socket(stream)->finish_encryption();
  return is_socket(stream) && as_socket(stream)->socket.shut_down(static_cast<int>(mode));
}

constexpr auto functions = builtin_table(
    builtin<get_name>("stream_socket_get_name(resource $socket, bool $remote): string|false"),
    builtin<receive_from>(
        "stream_socket_recvfrom(resource $socket, int $length, int $flags = 0, &$address = null): string|false"),
    builtin<send_to>(
        R"(stream_socket_sendto(resource $socket, string $data, int $flags = 0, string $address = ""): int|false)"),
    builtin<socket_shutdown>("stream_socket_shutdown(resource $stream, int $mode): bool"));

constexpr auto constants =
    builtin_table(constant("STREAM_OOB", OutOfBand), constant("STREAM_PEEK", Peek), constant("STREAM_SHUT_RD", SHUT_RD),
                  constant("STREAM_SHUT_WR", SHUT_WR), constant("STREAM_SHUT_RDWR", SHUT_RDWR));

}  // namespace

extern constexpr Builtins socket_message_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
