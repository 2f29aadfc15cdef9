// The system's log, for syslog() and error_log=syslog. The C library's syslog() keeps its name and options for the
// whole process, so each engine keeps its own here, and sends the same datagrams itself.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "vm/engine/module_state.h"

namespace minphp {

// As openlog() has left them.
struct SystemLogOptions final : PlainState<SystemLogOptions> {
  std::optional<std::string> prefix;  // without it, the settings syslog.ident and syslog.facility count
  int flags = 0;
  int facility = 0;
};

// Sends each line of the text. It never waits: a log that is full loses the line, as does one that is not granted.
void send_to_system_log(Vm& vm, int priority, std::string_view text, bool needs_grant);

// As log_line() of error_log.h, with the priority that suits the level if the line goes to the system's log.
void log_diagnostic(Vm& vm, std::string_view text, int diagnostic_level);

// The number of a value of syslog.facility, such as "LOG_MAIL" or "mail".
std::optional<int> facility_named(std::string_view name);

// LOG_PERROR, which POSIX lacks.
inline constexpr int log_to_standard_error = 0x20;

}  // namespace minphp
