// The server's log, on standard error.
#pragma once

#include <string_view>

namespace cli::web_server {

// Adds the time and the end of the line. Lines from several threads stay whole.
void log(std::string_view line);

}  // namespace cli::web_server
