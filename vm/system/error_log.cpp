#include "vm/system/error_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "vm/engine/host.h"
#include "vm/engine/host_sources.h"
#include "vm/engine/output_limit.h"
#include "vm/engine/vm.h"
#include "vm/system/open_basedir.h"
#include "vm/system/standard_writes.h"

namespace minphp {
namespace {

constexpr std::string_view setting_name = "error_log";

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
  const int file = open(path.c_str(), flags, 0644 & ~vm.system.umask);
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

}  // namespace

void log_line(Vm& vm, std::string_view text) {
  vm.output.flush();
  const std::optional<std::string> path = log_path(vm);
  if (!path || !append(vm, *path, concat(timestamp(vm), text, "\n"))) vm.host.write_log(concat(text, "\n"));
}

bool apply_error_log(Vm& vm, std::string_view path) {
  if (path == "syslog" || path.find('\0') != std::string_view::npos) return false;
  if (path.empty() || vm.settings.is_from_host(setting_name, path)) return true;
  if (vm.frame == nullptr) return path.starts_with('/') || vm.system.resolve_granted(path, FileAccess::Write);
  return check_open_basedir(vm, path) && vm.system.resolve(path, FileAccess::Write);
}

}  // namespace minphp
