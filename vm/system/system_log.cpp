#include "vm/system/system_log.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "base/platform/sockets.h"
#include "vm/engine/host.h"
#include "vm/engine/host_sources.h"
#include "vm/engine/output_limit.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

constexpr int facility_shift = 3;
constexpr int facility_mask = 0x3f8;
constexpr int level_mask = 7;
// No daemon keeps more of a line.
constexpr std::size_t longest_line = 64 << 10;

// By the setting syslog.filter.
std::string filtered(std::string_view line, std::string_view filter) {
  constexpr std::string_view hex_digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : line.substr(0, longest_line)) {
    const bool is_control = byte < ' ' || byte == 0x7f;
    if (filter == "raw" ||
        (is_control ? filter == "all" && byte != 0 && byte != 0x7f : byte < 0x80 || filter != "ascii")) {
      text += static_cast<char>(byte);
    } else {
      text += {'\\', 'x', hex_digits[byte >> 4], hex_digits[byte & 15]};
    }
  }
  return text;
}

std::string stamp(Vm& vm, int priority) {
  const std::time_t now = time_of_day(vm).seconds;
  std::tm fields{};
  std::array<char, 40> text{};
  std::strftime(text.data(), text.size(), "%b %e %H:%M:%S", localtime_r(&now, &fields));
  return concat("<", priority, ">", text.data(), " ");
}

void send_datagram(Vm& vm, std::string_view bytes, bool needs_grant) {
  const std::string_view name = *vm.settings.get("minphp.syslog_socket");
  const std::optional<std::string> path =
      needs_grant ? vm.system.resolve_granted(name, FileAccess::Write) : std::string(name);
  sockaddr_un local{.sun_family = AF_UNIX};
  if (!path || path->size() >= sizeof(local.sun_path)) return;
  path->copy(local.sun_path, path->size());
  const auto& address = reinterpret_cast<const sockaddr&>(local);
  if (needs_grant && !vm.system.allows(address)) return;
  const int descriptor = platform::open_socket(AF_UNIX, SOCK_DGRAM, 0);
  if (descriptor < 0) return;
  send_within_limit(vm, bytes, [&](std::string_view allowed) {
    sendto(descriptor, allowed.data(), allowed.size(), 0, &address, sizeof(local));
  });
  close(descriptor);
}

}  // namespace

void send_to_system_log(Vm& vm, int priority, std::string_view text, bool needs_grant) {
  const SystemLogOptions& options = vm.state<SystemLogOptions>();
  const int facility = (priority & facility_mask) != 0 ? priority
                       : options.prefix                ? options.facility
                                                       : *facility_named(*vm.settings.get("syslog.facility"));
  priority = (priority & level_mask) | ((facility & facility_mask) != 0 ? facility & facility_mask : LOG_USER);
  const std::string prefix = concat(options.prefix ? *options.prefix : *vm.settings.get("syslog.ident"),
                                    (options.flags & LOG_PID) != 0 ? concat("[", getpid(), "]") : "", ": ");
  const std::string filter(*vm.settings.get("syslog.filter"));
  const bool is_echoed = (options.flags & log_to_standard_error) != 0;
  if (is_echoed) vm.output.flush();
  for (std::size_t start = 0; start <= text.size() && !vm.limits.must_stop();) {
    const std::size_t end = filter == "raw" ? text.size() : std::min(text.find('\n', start), text.size());
    const std::string line = prefix + filtered(text.substr(start, end - start), filter);
    if (is_echoed) vm.host.write_log(line + "\n");
    send_datagram(vm, stamp(vm, priority) + line, needs_grant);
    start = end + 1;
  }
}

std::optional<int> facility_named(std::string_view name) {
  // In the order of their numbers, which are the same on every system.
  constexpr std::array<std::string_view, 24> names{"kern",   "user",   "mail",   "daemon", "auth",     "syslog",
                                                   "lpr",    "news",   "uucp",   "cron",   "authpriv", "ftp",
                                                   "",       "",       "",       "",       "local0",   "local1",
                                                   "local2", "local3", "local4", "local5", "local6",   "local7"};
  const auto found = std::ranges::find(names, name.starts_with("LOG_") ? lowercase(name.substr(4)) : std::string(name));
  if (found == names.end() || found->empty()) return std::nullopt;
  return static_cast<int>(found - names.begin()) << facility_shift;
}

}  // namespace minphp
