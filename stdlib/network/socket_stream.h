// A stream over a socket. The descriptor never blocks; the stream's blocking mode only says whether to wait for it.
#pragma once

#include "stdlib/streams/descriptor_stream.h"

namespace minphp {

class SocketStream : public Stream {
 public:
  SocketStream(Vm& vm, OwnedDescriptor socket, std::string_view kind, double timeout_seconds);
  ~SocketStream() override { close_descriptor(); }

  bool is_listener = false;

 protected:
  ssize_t receive(std::span<char> space) override;
  ssize_t transmit(std::string_view bytes) override;
  void report_read_error(Call& call, std::size_t size, int error) override;
  void report_write_error(Call& call, std::size_t size, int error) override;
  bool peer_has_left() override;
  int closed() override;
};

// The setting default_socket_timeout.
double default_socket_timeout(Vm& vm);

}  // namespace minphp
