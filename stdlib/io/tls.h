// TLS, as the rest of the library sees it
//
// OpenSSL is large and slow to load, so only the optional module "tls" links it. Everything else uses the interfaces
// here, and the module is loaded when a context is first made. A TlsContext holds what many connections share:
// certificates, authorities and options. It opens a TlsSession for each, which a Socket then sends and receives
// through.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"

namespace minphp {

class Call;
class SocketStream;

// Paths are a script's: they are resolved within its grants.
struct TlsOptions {
  struct Identity {
    bool operator==(const Identity&) const = default;

    std::string certificate_file;  // PEM, with the chain
    std::string key_file;          // by default the certificate's
    std::string server_name;       // in `alternatives`; it may start with "*."
  };
  // As the bits of PHP's STREAM_CRYPTO_PROTO_ constants.
  enum Version : std::uint8_t { V1_0 = 8, V1_1 = 16, V1_2 = 32, V1_3 = 64 };

  bool operator==(const TlsOptions&) const = default;

  bool is_server = false;
  Identity identity;
  std::vector<Identity> alternatives;  // a server's, for clients that ask for their names
  std::string passphrase;

  bool verifies_peer = !is_server;  // a server that does requires a certificate
  bool verifies_peer_name = true;   // where a session is given one
  bool allows_self_signed = false;
  int verify_depth = 9;
  std::string ca_file;  // with neither of these two, the system's authorities are trusted
  std::string ca_folder;

  unsigned versions = V1_2 | V1_3;
  int security_level = -1;  // OpenSSL's; negative for the system's
  std::string ciphers;      // in OpenSSL's syntax, for TLS 1.2 and older
  std::string curve;        // a server's only one for the key exchange
  std::string dh_parameters_file;
  std::string alpn_protocols;  // separated by commas
  bool sends_server_name = true;
  bool prefers_own_ciphers = true;
  bool issues_tickets = true;
  bool reads_ahead = true;  // faster, but the connection cannot go back to plain text
};

// Nothing here waits or runs PHP code. The descriptor stays the caller's, to watch and to close.
class TlsSession {
 public:
  enum class Step : std::uint8_t { Done, NeedsRead, NeedsWrite, Failed };

  virtual ~TlsSession() = default;

  // Repeat it, whenever the descriptor is ready as it asks, until it is done. Only then use the rest.
  virtual Step handshake() = 0;
  // As recv(2) and send(2): after EAGAIN, wait until the descriptor is readable or writable respectively. 0 is the
  // peer's orderly end. ECONNABORTED is an end without close_notify, which anyone on the path can forge.
  virtual ssize_t receive(std::span<char> space) = 0;
  // After EAGAIN, go on with the same bytes; they may have moved, and more may follow them.
  virtual ssize_t transmit(std::string_view bytes) = 0;
  // If so, receive() has something to say although the descriptor may not be readable. Never after an EAGAIN.
  virtual bool has_buffered_data() = 0;
  // As receive(), of one byte that stays to be received.
  virtual ssize_t peek() = 0;
  // Each sends close_notify, and is false if the socket has no room for it yet. The first is for a socket that is about
  // to be closed; after the second, reading may go on.
  bool finish() { return send_finish(true); }
  bool finish_writing() { return send_finish(false); }

  // Why the handshake, a read or a write failed.
  [[nodiscard]] virtual const std::string& problem() const = 0;
  // What stream_get_meta_data() gives as "crypto".
  [[nodiscard]] virtual Array describe(Heap& heap) const = 0;
  // In hexadecimal. Empty if the peer has no certificate, or the digest is unknown.
  [[nodiscard]] virtual std::string peer_fingerprint(std::string_view digest) const = 0;
  // As PEM. Empty if the peer has sent none.
  [[nodiscard]] virtual std::string peer_certificate() const = 0;
  [[nodiscard]] virtual std::vector<std::string> peer_chain() const = 0;
  // Before the handshake: offers to go on from an established session, if that has the same options and peer.
  virtual void resume(const TlsSession& earlier) = 0;

 private:
  virtual bool send_finish(bool is_closing) = 0;
};

class TlsContext {
 public:
  virtual ~TlsContext() = default;
  // `peer_name` is a host name or an address without brackets. A client that verifies names fails without one.
  // The session may outlive the context.
  virtual std::unique_ptr<TlsSession> open(int descriptor, std::string_view peer_name = {}) = 0;
};

// Null, with `problem` set, if the engine has no TLS or the options are bad. It may let other coroutines run, so check
// failed(). An engine remembers its last few contexts, so asking again is cheap.
std::shared_ptr<TlsContext> make_tls_context(Vm& vm, const TlsOptions& options, std::string& problem);

// A method, as PHP's STREAM_CRYPTO_METHOD_ constants have it, is the allowed versions and for a client this bit.
inline constexpr std::int64_t tls_client_bit = 1;
inline constexpr std::int64_t any_tls_version =
    TlsOptions::V1_0 | TlsOptions::V1_1 | TlsOptions::V1_2 | TlsOptions::V1_3;

// The handshake for a new connection of a tls:// stream, by its context's options; the engine must have TLS. False,
// with warnings or a failure, and with `problem` set and the stream closed, if it fails.
bool secure_stream(Call& call, SocketStream& socket, std::int64_t method, Deadline deadline, std::string& problem);
bool has_tls(Vm& vm);

// The module's first part.
struct TlsBuiltins : Builtins {
  decltype(&make_tls_context) make_context = nullptr;
  decltype(&secure_stream) secure = nullptr;
};

}  // namespace minphp
