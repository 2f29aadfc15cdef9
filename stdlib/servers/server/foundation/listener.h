// A listening socket.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "stdlib/servers/server/foundation/settings.h"
#include "stdlib/servers/server/foundation/transport.h"
#include "vm/sdk/scheduling.h"

namespace minphp::server {

struct Listener {
  // `host` is a name, an address, or "unix:" and a path. False, with a Swoole\Exception, on failure.
  bool open(Call& call, std::string_view host, std::int64_t wanted_port, bool reuses_port = false);
  // As the server starts. False, with an exception, if the certificate cannot be used.
  bool configure(Call& call, const Settings& settings);

  Socket socket{};
  std::uint16_t port = 0;
  bool is_encrypted = false;
  std::shared_ptr<TlsContext> tls;  // from configure() on
};

// As resolve_endpoint() takes it.
std::string url_of(std::string_view host, std::int64_t port);

}  // namespace minphp::server
