// Swoole\Coroutine\Socket: sending and receiving.
#include <algorithm>
#include <cerrno>
#include <climits>

#include "stdlib/concurrency/coroutine/socket.h"
#include "vm/sdk/builtin.h"

namespace minphp::swoole {
namespace {

constexpr std::size_t chunk_size = 65536;

// Most reads are short, so they land here and only what came is copied.
struct Scratch final : LastingState {
  std::array<char, chunk_size> bytes{};
};

std::size_t wanted_size(std::int64_t length) { return length > 0 ? static_cast<std::size_t>(length) : chunk_size; }

// Nothing, with errno set, on failure. The view lasts until the next call.
std::optional<std::string_view> receive_chunk(Vm& vm, const SocketObject& self, std::size_t most, int flags = 0,
                                              SocketAddress* peer = nullptr) {
  char* space = vm.state<Scratch>().bytes.data();
  const ssize_t count = self.socket.receive_from({space, std::min(most, chunk_size)}, flags, peer);
  if (count < 0) return std::nullopt;
  return std::string_view(space, static_cast<std::size_t>(count));
}

String take_buffered(Heap& heap, SocketObject& self, std::size_t most) {
  String taken(heap, self.buffered().substr(0, most));
  self.consumed += taken.size();
  if (self.buffered().empty()) {
    self.buffer = {};
    self.consumed = 0;
  }
  return taken;
}

enum class Fill : std::uint8_t { More, End, Failed };

// What has come stays in the buffer after a time-out, so that the next call loses nothing.
Fill fill_buffer(Call& call, SocketObject& self, Deadline deadline) {
  std::optional<std::string_view> chunk;
  while (!(chunk = receive_chunk(call.vm(), self, chunk_size))) {
    if (!self.await_retry(Readiness::Readable, deadline)) return Fill::Failed;
  }
  if (chunk->empty()) return Fill::End;
  if (!self.buffer || self.consumed > 0) self.buffer = call.string(self.buffered());
  self.consumed = 0;
  return self.buffer.append(call.heap(), *chunk) && call.vm().tick(chunk_size / 64) ? Fill::More : Fill::Failed;
}

Fill fill_to(Call& call, SocketObject& self, std::size_t size, Deadline deadline) {
  Fill fill = Fill::More;
  while (fill == Fill::More && self.buffered().size() < size) fill = fill_buffer(call, self, deadline);
  return fill;
}

// Fills the buffer until it holds the ending, or `most` bytes. `size` then reaches to the end of that, or is npos.
Fill fill_through(Call& call, SocketObject& self, std::string_view ending, std::size_t most, Deadline deadline,
                  std::size_t& size) {
  for (std::size_t searched = 0;;) {
    const std::string_view held = self.buffered().substr(0, most);
    size = held.find(ending, searched - std::min(searched, ending.size()));
    if (size != std::string_view::npos) size += ending.size();
    if (size != std::string_view::npos || held.size() == most) return Fill::More;
    searched = held.size();
    if (const Fill fill = fill_buffer(call, self, deadline); fill != Fill::More) return fill;
  }
}

std::optional<Value> try_to_receive(Call& call, SocketObject& self) {
  const std::size_t most = wanted_size(call.argument(1).as_int());
  if (self.buffer) return take_buffered(call.heap(), self, most);
  const std::optional<std::string_view> chunk = receive_chunk(call.vm(), self, most);
  return chunk ? Value(call.string(*chunk)) : failed_attempt(self);
}

std::optional<Value> try_to_receive_from(Call& call, SocketObject& self) {
  SocketAddress peer;
  const std::optional<std::string_view> chunk = receive_chunk(call.vm(), self, chunk_size, 0, &peer);
  if (!chunk) return failed_attempt(self);
  String bytes = call.string(*chunk);
  assign(call.vm(), call.argument(1).as_reference(), describe_address(call.heap(), peer));
  return bytes;
}

std::optional<Value> try_to_send(Call& call, SocketObject& self) {
  const std::string_view bytes = call.argument(1).as_string().view();
  const ssize_t count = self.socket.send(bytes);
  return count >= 0 ? Value(count) : failed_attempt(self);
}

bool fits_vector(SocketObject& self, const Array& items) {
  return items.size() <= IOV_MAX || self.fail(EINVAL, concat("The maximum of iov count is ", IOV_MAX));
}

Value read_pieces(Call& call, const Array& lengths, double timeout, bool fully) {
  auto& self = call.state<SocketObject>();
  if (!self.begin(Readiness::Readable) || !fits_vector(self, lengths)) return false;
  std::vector<std::size_t> sizes;
  std::size_t total = 0;
  for (const auto [key, length] : lengths) {
    const Value& size = length.dereferenced();
    if (!size.is_int() || size.as_int() < 0 || size.as_int() > INT_MAX) {
      return self.fail(EINVAL, "Each length must be an int from 0 to 2147483647");
    }
    total += sizes.emplace_back(static_cast<std::size_t>(size.as_int()));
  }
  const std::size_t least = fully ? total : std::min<std::size_t>(total, 1);
  if (fill_to(call, self, least, self.deadline_for(Readiness::Readable, timeout)) == Fill::Failed) return false;
  Array pieces(call.heap());
  for (const std::size_t size : sizes) {
    if (self.buffer) pieces->append(take_buffered(call.heap(), self, size));
  }
  return pieces;
}

// The size of the next packet, which is above Framing::longest if that has been passed.
Fill measure_packet(Call& call, SocketObject& self, const Framing& framing, Deadline deadline, std::size_t& size) {
  if (framing.ending) return fill_through(call, self, framing.ending, framing.longest, deadline, size);
  if (const Fill fill = fill_to(call, self, framing.header_size(), deadline); fill != Fill::More) return fill;
  size = framing.stated_size(self.buffered());
  return Fill::More;
}

}  // namespace

Result<Value> receive(Call& call, std::int64_t /*length*/, double timeout) {
  return keep_attempting<try_to_receive, Readiness::Readable>(call, timeout);
}

Result<Value> receive_from(Call& call, Reference& /*peer*/, double timeout) {
  return keep_attempting<try_to_receive_from, Readiness::Readable>(call, timeout);
}

Result<Value> send_some(Call& call, std::string_view /*bytes*/, double timeout) {
  return keep_attempting<try_to_send, Readiness::Writable>(call, timeout);
}

Value peek(Call& call, std::int64_t length) {
  auto& self = call.state<SocketObject>();
  if (!self.begin()) return false;
  if (self.buffer) return call.string(self.buffered().substr(0, wanted_size(length)));
  const std::optional<std::string_view> chunk = receive_chunk(call.vm(), self, wanted_size(length), MSG_PEEK);
  return chunk ? Value(call.string(*chunk)) : Value(self.fail(errno));
}

Value receive_all(Call& call, std::int64_t length, double timeout) {
  auto& self = call.state<SocketObject>();
  if (!self.begin(Readiness::Readable)) return false;
  const Fill fill = fill_to(call, self, wanted_size(length), self.deadline_for(Readiness::Readable, timeout));
  if (fill == Fill::Failed && (!self.buffer || call.failed())) return false;
  return take_buffered(call.heap(), self, wanted_size(length));
}

Value receive_line(Call& call, std::int64_t length, double timeout) {
  auto& self = call.state<SocketObject>();
  if (!self.begin(Readiness::Readable)) return false;
  const Deadline deadline = self.deadline_for(Readiness::Readable, timeout);
  std::size_t size = 0;
  if (fill_through(call, self, "\n", wanted_size(length), deadline, size) == Fill::Failed) return false;
  return take_buffered(call.heap(), self, std::min(size, wanted_size(length)));
}

Value receive_packet(Call& call, double timeout) {
  auto& self = call.state<SocketObject>();
  if (!self.begin(Readiness::Readable)) return false;
  const Framing framing = self.framing;
  const Deadline deadline = self.deadline_for(Readiness::Readable, timeout);
  if (!framing.ending && framing.length_bytes == 0) {
    if (fill_to(call, self, 1, deadline) == Fill::Failed) return false;
    return take_buffered(call.heap(), self, SIZE_MAX);
  }
  std::size_t size = 0;
  Fill fill = measure_packet(call, self, framing, deadline, size);
  if (fill == Fill::More && size > framing.longest) return self.fail(EMSGSIZE);
  if (fill == Fill::More) fill = fill_to(call, self, size, deadline);
  if (fill == Fill::Failed) return false;
  return take_buffered(call.heap(), self, fill == Fill::End ? 0 : size);
}

Value send_all(Call& call, std::string_view bytes, double timeout) {
  auto& self = call.state<SocketObject>();
  if (!self.begin(Readiness::Writable)) return false;
  const Deadline deadline = self.deadline_for(Readiness::Writable, timeout);
  std::size_t sent = 0;
  while (sent < bytes.size()) {
    const ssize_t count = self.socket.send(bytes.substr(sent));
    if (count >= 0) {
      sent += static_cast<std::size_t>(count);
    } else if (!self.await_retry(Readiness::Writable, deadline)) {
      return sent > 0 ? Value(sent) : Value(false);
    }
  }
  return sent;
}

Value send_to(Call& call, std::string_view host, std::int64_t port, std::string_view bytes) {
  auto& self = call.state<SocketObject>();
  if (!self.begin(Readiness::Writable)) return false;
  const Deadline deadline = self.deadline_for(Readiness::Writable, 0);
  const std::optional<SocketAddress> address = self.address_of(host, port, deadline);
  if (!address) return false;
  do {
    const ssize_t count = self.socket.send_to(bytes, 0, &*address);
    if (count >= 0) return count;
  } while (self.await_retry(Readiness::Writable, deadline));
  return false;
}

Value read_vector(Call& call, const Array& lengths, double timeout) {
  return read_pieces(call, lengths, timeout, false);
}

Value read_vector_fully(Call& call, const Array& lengths, double timeout) {
  return read_pieces(call, lengths, timeout, true);
}

Value write_vector(Call& call, const Array& pieces, double timeout) {
  auto& self = call.state<SocketObject>();
  if (!fits_vector(self, pieces)) return false;
  StringBuilder joined(call.heap());
  for (const auto [key, piece] : pieces) {
    if (!piece.dereferenced().is_string()) return self.fail(EINVAL, "Each piece must be a string");
    joined << piece.dereferenced().as_string().view();
  }
  return joined.failed() ? Value(false) : send_all(call, joined.view(), timeout);
}

bool set_protocol(Call& call, const Array& settings) {
  Framing framing;
  const std::string_view problem = framing.read(call.vm(), settings);
  if (!problem.empty()) return call.state<SocketObject>().fail(EINVAL, problem);
  call.state<SocketObject>().framing = std::move(framing);
  return true;
}

}  // namespace minphp::swoole
