// The main script's file, and the process: what it has used, its priority and its title.
//
// To learn of the process or the machine needs the grant `environment`, and to change the process needs `processes`.
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "base/platform/own_process.h"
#include "stdlib/support/accounts.h"
#include "stdlib/support/resource_usage.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

std::optional<struct stat> status_of_script(Vm& vm) {
  const auto& files = vm.registry.included_files;
  if (files.empty()) return std::nullopt;
  const auto& [name, is_included] = *files.begin();
  const std::optional<std::string> path = vm.system.resolve_granted(name, FileAccess::Read);
  struct stat status{};
  return path && stat(path->c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

// Code without a file belongs to whoever runs it.
Value getmyuid(Call& call) {
  if (const auto status = status_of_script(call.vm())) return std::int64_t{status->st_uid};
  return call.vm().system.grants().environment ? Value(std::int64_t{getuid()}) : Value(false);
}

Value getmygid(Call& call) {
  if (const auto status = status_of_script(call.vm())) return std::int64_t{status->st_gid};
  return call.vm().system.grants().environment ? Value(std::int64_t{getgid()}) : Value(false);
}

Value getmyinode(Call& call) {
  const auto status = status_of_script(call.vm());
  return status ? Value(static_cast<std::int64_t>(status->st_ino)) : Value(false);
}

Value getlastmod(Call& call) {
  const auto status = status_of_script(call.vm());
  return status ? Value(std::int64_t{status->st_mtime}) : Value(false);
}

String get_current_user(Call& call) {
  const auto status = status_of_script(call.vm());
  if (!status || !call.vm().system.grants().environment) return String::empty_string();
  const Account<passwd> user(getpwuid_r, status->st_uid);
  return call.string(user ? user->pw_name : "");
}

Value get_usage(Call& call, std::int64_t mode) {
  rusage usage{};
  if (!call.vm().system.grants().environment) return false;
  getrusage(mode == 1 ? RUSAGE_CHILDREN : RUSAGE_SELF, &usage);
  return usage_as_array(call.heap(), usage);
}

Value get_load(Call& call) {
  const auto load = call.vm().system.grants().environment ? platform::load_averages() : std::nullopt;
  if (!load) return false;
  const std::array<Value, 3> averages{(*load)[0], (*load)[1], (*load)[2]};
  return Array::list(call.heap(), averages);
}

bool may_change_process(Call& call) {
  if (!call.vm().system.grants().processes) call.warning("The host does not let the script change its process");
  return call.vm().system.grants().processes;
}

bool proc_nice(Call& call, std::int64_t priority) {
  constexpr std::int64_t whole_range = 40;
  if (!may_change_process(call)) return false;
  errno = 0;
  if (nice(static_cast<int>(std::clamp(priority, -whole_range, whole_range))) != -1 || errno == 0) return true;
  call.warning("Only a super user may attempt to increase the priority of a process");
  return false;
}

struct Title final : LastingState {
  std::string text;
};

bool set_title(Call& call, std::string_view title) {
  if (!may_change_process(call)) return false;
  call.vm().state<Title>().text = platform::set_process_title(until_nul(title));
  return true;
}

String get_title(Call& call) { return call.string(call.vm().state<Title>().text); }

constexpr auto functions = builtin_table(
    builtin<getmyuid>("getmyuid(): int|false"), builtin<getmygid>("getmygid(): int|false"),
    builtin<getmyinode>("getmyinode(): int|false"), builtin<getlastmod>("getlastmod(): int|false"),
    builtin<get_current_user>("get_current_user(): string"),
    builtin<get_usage>("getrusage(int $mode = 0): array|false"), builtin<get_load>("sys_getloadavg(): array|false"),
    builtin<proc_nice>("proc_nice(int $priority): bool"),
    builtin<set_title>("cli_set_process_title(string $title): bool"),
    builtin<get_title>("cli_get_process_title(): ?string"));

constexpr auto constants = builtin_table(constant("PHP_CLI_PROCESS_TITLE", true));

}  // namespace

extern constexpr Builtins own_process_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
