// The log that error_log() and log_errors write to: the file that the setting error_log names, or else the host's.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/engine/module_state.h"

namespace minphp {

// Adds a line. It runs no PHP code of the script's, and never gives way.
void log_line(Vm& vm, std::string_view text);

// A script may name only a file that it may write. The host's own absolute path needs no grant.
bool apply_error_log(Vm& vm, std::string_view path);

// Once the script has a time zone, the date extension leaves this state, so that the lines' times are in that zone.
struct LogZone final : LastingState {
  struct Local {
    std::int32_t offset = 0;  // seconds east of UTC
    std::string name = "UTC";
  };

  Local (*at)(Vm& vm, std::int64_t timestamp) = nullptr;
};

}  // namespace minphp
