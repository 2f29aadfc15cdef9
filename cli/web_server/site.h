// What the server does with one connection: it runs a script, sends a file, or refuses.
#pragma once

#include <string>

#include "cli/web_server/engine_pool.h"

namespace cli::web_server {

struct Endpoint {
  // As "host:port", with brackets round an IPv6 address.
  [[nodiscard]] std::string text() const;

  std::string host;
  std::string port;
};

struct Site {
  // It takes over the descriptor. Any thread may call it.
  void answer(int descriptor, const Endpoint& client);

  Endpoint endpoint;
  std::string root;    // a real path
  std::string router;  // the same, or empty
  EnginePool engines;
};

}  // namespace cli::web_server
