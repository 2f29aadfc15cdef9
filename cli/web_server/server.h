// minphp -S: PHP's development server, as a host on <minphp/web.h>.
//
// Each connection has a thread, and brings one request. The thread reads all of it, and only then borrows an engine.
// So a request that waits, for its client or in its script, holds up no other.
#pragma once

#include <minphp/minphp.h>

#include <string>

namespace cli::web_server {

struct Setup {
  std::string address;  // "host:port"
  std::string root;     // empty for the working folder
  std::string router;   // may be empty
  minphp::Options options;
};

// It serves until a signal ends the process, and returns only if it cannot start, with the reason.
std::string serve(Setup setup);

}  // namespace cli::web_server
