#include "stdlib/io/socket_stream.h"

#include <cerrno>
#include <cstring>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"

namespace minphp {
namespace {

ssize_t not_established() {
  errno = ENOTCONN;
  return -1;
}

void report_tls_error(Call& call, const Encryption& encryption) {
  const std::string problem =
      encryption.is_established ? encryption.session->problem() : "SSL: The handshake is not complete";
  warn_about(call, {}, {problem});
}

}  // namespace

SocketStream::SocketStream(Vm& vm, Socket opened, std::string_view kind, double timeout_seconds)
    : Stream(vm), socket(std::move(opened)) {
  descriptor_ = socket.descriptor();
  transport = Transport::Socket;
  transport_name = kind;
  timeout = timeout_seconds;
}

SocketStream::~SocketStream() {
  if (is_encrypted()) encryption->session->finish();
  encryption.reset();
  socket.close(vm_);
}

void SocketStream::finish_encryption() {
  const Deadline deadline = timeout < 0 ? never : deadline_after(timeout);
  while (is_encrypted()) {
    TlsSession& session = *encryption->session;
    if ((is_closed() ? session.finish() : session.finish_writing()) || !is_blocking || vm_.failed()) break;
    const HookedWait hooked(vm_, hooks());
    if (wait_for(vm_, descriptor_, Readiness::Writable, deadline) != Wake::Ready) break;
  }
}

void SocketStream::end_encryption() {
  encryption.reset();
  socket.end_encryption();
  at_end_ = false;
}

std::int64_t SocketStream::hooks() const {
  if (transport_name.ends_with("/ssl")) return hook::ssl | hook::tls;
  if (transport_name.starts_with("tcp")) return hook::tcp;
  if (transport_name.starts_with("udp")) return hook::udp;
  if (transport_name.starts_with("udg")) return hook::unix_datagram;
  return transport_name.starts_with("unix") ? hook::unix_stream : hook::unix_stream | hook::select;  // or one of a pair
}

ssize_t SocketStream::receive(std::span<char> space) {
  const ssize_t count = encryption && !is_encrypted() ? not_established() : socket.receive(space);
  if (count > 0) bytes_owed_ -= count;
  return count < 0 && errno == ECONNABORTED && bytes_owed_ <= 0 ? 0 : count;
}

void SocketStream::begin_message(std::int64_t size) {
  position_ = 0;
  bytes_owed_ = size - static_cast<std::int64_t>(buffer_.size());
}

ssize_t SocketStream::transmit(std::string_view bytes) {
  return encryption && !is_encrypted() ? not_established() : socket.send(bytes);
}

void SocketStream::report_read_error(Call& call, std::size_t /*size*/, int /*error*/) {
  at_end_ = true;
  if (encryption) report_tls_error(call, *encryption);
}

void SocketStream::report_write_error(Call& call, std::size_t size, int error) {
  if (encryption && error != EAGAIN) return report_tls_error(call, *encryption);
  call.notice("Send of ", size, " bytes failed with errno=", error, " ", std::strerror(error));
}

// Looking ahead takes bytes off the socket, for which a coroutine that is waiting to read would then not wake.
bool SocketStream::may_look_ahead() const { return !is_watched(vm_, descriptor_, Readiness::Readable); }

bool SocketStream::transport_holds_data() const {
  return is_encrypted() && may_look_ahead() && encryption->session->has_buffered_data();
}

bool SocketStream::peer_has_left() {
  if (is_listener) return false;
  // Any other end is left for a read to report.
  if (is_encrypted()) return may_look_ahead() && socket.peek() == 0;
  // During a handshake, only the bytes on the wire can be looked at.
  const ssize_t count = socket.peek_at_wire();
  if (count > 0) expect_data();
  return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

void SocketStream::describe(ArrayData& entries) const {
  if (is_encrypted()) entries.set_text("crypto", encryption->session->describe(vm_.heap));
  Stream::describe(entries);
}

int SocketStream::closed() {
  finish_encryption();
  encryption.reset();
  descriptor_ = -1;
  socket.close(vm_);
  return 0;
}

double default_socket_timeout(Vm& vm) {
  return static_cast<double>(string_to_int(vm.settings.get("default_socket_timeout").value_or("60")));
}

}  // namespace minphp
