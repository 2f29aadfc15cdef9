// A stream over a socket
//
// The descriptor never blocks; the stream's blocking mode only says whether an operation waits for it. A script can
// turn TLS on and off in the middle of a connection. The module "tls" does that, and leaves an Encryption here.
#pragma once

#include "stdlib/io/socket.h"
#include "stdlib/io/stream.h"

namespace minphp {

// Once a stream has this, no plain text passes, even if the handshake has failed.
struct Encryption {
  using Fingerprints = std::vector<std::pair<std::string, std::string>>;  // each with the name of its digest

  Encryption(TlsSession* opened, Fingerprints required, bool is_for_good)
      : session(opened), fingerprints(std::move(required)), is_permanent(is_for_good) {}
  virtual ~Encryption() = default;

  TlsSession* session;  // the socket owns it
  Fingerprints fingerprints;
  bool is_permanent;
  bool is_established = false;
};

class SocketStream : public Stream {
 public:
  SocketStream(Vm& vm, Socket opened, std::string_view kind, double timeout_seconds);
  ~SocketStream() override;

  [[nodiscard]] bool is_encrypted() const { return encryption && encryption->is_established; }
  // Tells the peer that the encrypted data is whole. It may wait.
  void finish_encryption();
  void end_encryption();
  // What follows is a message that has so many bytes at least. Its position starts at 0, and once they have come, TLS
  // may end without close_notify.
  void begin_message(std::int64_t size);
  [[nodiscard]] std::int64_t hooks() const override;

  Socket socket;
  bool is_listener = false;
  std::int64_t tls_method = 0;  // a listener's, for its connections
  std::unique_ptr<Encryption> encryption;

 protected:
  ssize_t receive(std::span<char> space) override;
  ssize_t transmit(std::string_view bytes) override;
  void report_read_error(Call& call, std::size_t size, int error) override;
  void report_write_error(Call& call, std::size_t size, int error) override;
  [[nodiscard]] bool transport_holds_data() const override;
  bool peer_has_left() override;
  void describe(ArrayData& entries) const override;
  int closed() override;

 private:
  [[nodiscard]] bool may_look_ahead() const;

  std::int64_t bytes_owed_ = INT64_MAX;
};

inline SocketStream* as_socket(Stream& stream) {
  return stream.transport == Stream::Transport::Socket ? static_cast<SocketStream*>(&stream) : nullptr;
}

// The setting default_socket_timeout.
double default_socket_timeout(Vm& vm);

}  // namespace minphp
