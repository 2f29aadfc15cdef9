// The "ssl" options of a stream's context.
#pragma once

#include <optional>
#include <string>

#include "stdlib/io/socket_stream.h"

namespace minphp::tls {

struct StreamOptions {
  TlsOptions tls;
  std::string peer_name;
  Encryption::Fingerprints fingerprints;
};

// `method` is one of PHP's STREAM_CRYPTO_METHOD_ values. It may run PHP code. Nothing, with an error, for a bad option.
std::optional<StreamOptions> read_options(Call& call, const SocketStream& socket, std::int64_t method);

}  // namespace minphp::tls
