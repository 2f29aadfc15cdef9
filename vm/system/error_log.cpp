#include "vm/system/error_log.h"

#include <fcntl.h>
#include <syslog.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <ctime>

#include "vm/engine/host.h"
#include "vm/engine/host_sources.h"
#include "vm/engine/output_limit.h"
#include "vm/engine/vm.h"
#include "vm/system/open_basedir.h"
#include "vm/system/standard_writes.h"
#include "vm/system/system_log.h"

namespace minphp {
namespace {

constexpr std::string_view setting_name = "error_log";
constexpr std::string_view system_log = "syslog";

std::string timestamp(Vm& vm) {
  std::time_t now = time_of_day(vm).seconds;
  const auto* zone = vm.states.find<LogZone>();
  const LogZone::Local local = zone != nullptr ? zone->at(vm, now) : LogZone::Local();
  now += local.offset;
  std::tm fields{};
  std::array<char, 40> text{};
  std::strftime(text.data(), text.size(), "%d-%b-%Y %H:%M:%S", gmtime_r(&now, &fields));
  return concat("[", text.data(), " ", local.name, "] ");
}

// The path is checked for each line, since the script may have changed where it leads.
std::optional<std::string> log_path(Vm& vm) {
  const std::string_view name = *vm.settings.get(setting_name);
  if (!vm.settings.is_from_host(setting_name, name)) return vm.system.resolve(name, FileAccess::Write);
  return name.starts_with('/') ? std::string(name) : vm.system.resolve_granted(name, FileAccess::Write);
}

// The file is opened for each line, so it can be rotated.
bool append(Vm& vm, const std::string& path, std::string_view line) {
  constexpr int flags = O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
  const long mode = std::strtol(std::string(*vm.settings.get("error_log_mode")).c_str(), nullptr, 8);
  const int file = open(path.c_str(), flags, (mode > 0 && mode <= 0777 ? mode : 0644) & ~vm.system.umask);
  if (file < 0) return false;
  bool is_written = true;
  send_within_limit(vm, line, [&](std::string_view allowed) {
    // It may be /dev/stderr. A write to any other pipe must not hold the thread.
    is_written = is_standard_target(file) ? write_standard(vm, file, allowed)
                                          : write(file, allowed.data(), allowed.size()) == std::ssize(allowed);
  });
  close(file);
  return is_written;
}

int priority_of(int diagnostic_level) {
  if ((diagnostic_level & level::fatal) != 0) return LOG_ERR;
  if ((diagnostic_level & (level::deprecated | level::user_deprecated)) != 0) return LOG_INFO;
  return (diagnostic_level & ~(level::notice | level::user_notice)) != 0 ? LOG_WARNING : LOG_NOTICE;
}

}  // namespace

void log_line(Vm& vm, std::string_view text) { log_diagnostic(vm, text, level::notice); }

void log_diagnostic(Vm& vm, std::string_view text, int diagnostic_level) {
  if (vm.settings.get(setting_name) == system_log) {
    send_to_system_log(vm, priority_of(diagnostic_level), text, !vm.settings.is_from_host(setting_name, system_log));
    return;
  }
  vm.output.flush();
  const std::optional<std::string> path = log_path(vm);
  if (!path || !append(vm, *path, concat(timestamp(vm), text, "\n"))) vm.host.write_log(concat(text, "\n"));
}

bool apply_error_log(Vm& vm, std::string_view path) {
  if (path.find('\0') != std::string_view::npos) return false;
  if (path.empty() || vm.settings.is_from_host(setting_name, path)) return true;
  if (path == system_log) return vm.frame == nullptr || vm.system.grants().network;
  if (vm.frame == nullptr) return path.starts_with('/') || vm.system.resolve_granted(path, FileAccess::Write);
  return check_open_basedir(vm, path) && vm.system.resolve(path, FileAccess::Write);
}

}  // namespace minphp
