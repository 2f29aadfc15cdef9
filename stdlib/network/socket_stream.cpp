#include "stdlib/network/socket_stream.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>

#include "lang/values/numbers.h"

namespace minphp {

SocketStream::SocketStream(Vm& vm, OwnedDescriptor socket, std::string_view kind, double timeout_seconds) : Stream(vm) {
  descriptor_ = socket.release();
  transport = Transport::Socket;
  transport_name = kind;
  timeout = timeout_seconds;
}

// MSG_DONTWAIT holds even if a child process that shares the socket has made it block.
ssize_t SocketStream::receive(std::span<char> space) {
  return recv(descriptor_, space.data(), space.size(), MSG_DONTWAIT);
}

ssize_t SocketStream::transmit(std::string_view bytes) {
  return send(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

void SocketStream::report_read_error(Call& /*call*/, std::size_t /*size*/, int /*error*/) { at_end_ = true; }

void SocketStream::report_write_error(Call& call, std::size_t size, int error) {
  call.notice("Send of ", size, " bytes failed with errno=", error, " ", std::strerror(error));
}

bool SocketStream::peer_has_left() {
  if (is_listener) return false;
  char next = 0;
  const ssize_t count = recv(descriptor_, &next, 1, MSG_DONTWAIT | MSG_PEEK);
  if (count > 0) expect_data();
  return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

int SocketStream::closed() {
  close_descriptor();
  return 0;
}

double default_socket_timeout(Vm& vm) {
  return static_cast<double>(string_to_int(vm.settings.get("default_socket_timeout").value_or("60")));
}

}  // namespace minphp
