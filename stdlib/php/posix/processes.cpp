// Processes, their groups and sessions, and the machine.
#include <sys/times.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>

#include "base/platform/unix_extras.h"
#include "stdlib/php/posix/last_error.h"

namespace minphp::posix {
namespace {

bool is_process_id(Call& call, std::size_t number, std::int64_t id, std::int64_t lowest) {
  if (id < lowest || id > INT32_MAX) call.value_error(number, "must be between ", lowest, " and ", INT32_MAX);
  return !call.failed();
}

bool send_signal(Call& call, std::int64_t process, std::int64_t signal) {
  if (!is_process_id(call, 1, process, INT32_MIN) || !may_change(call)) return false;
  if (!std::in_range<int>(signal)) return fail(call, EINVAL);
  // It may be the end of this process.
  call.vm().output.flush();
  return succeeded(call, kill(static_cast<pid_t>(process), static_cast<int>(signal)) == 0);
}

std::int64_t own_id(Call& /*call*/) { return getpid(); }

template <auto ask>
std::int64_t id_of(Call& call) {
  return may_look(call) ? std::int64_t{ask()} : -1;
}

template <auto ask>
Value id_for_process(Call& call, std::int64_t process) {
  if (!(process == 0 || process == getpid() ? may_look(call) : may_change(call))) return false;
  if (!std::in_range<pid_t>(process)) return fail(call, ESRCH);
  const pid_t id = ask(static_cast<pid_t>(process));
  return succeeded(call, id >= 0) ? Value(id) : Value(false);
}

Value session_of(Call& call, std::int64_t process) {
  return is_process_id(call, 1, process, 0) ? id_for_process<getsid>(call, process) : Value();
}

std::int64_t start_session(Call& call) {
  if (!may_change(call)) return -1;
  const pid_t id = setsid();
  succeeded(call, id >= 0);
  return id;
}

bool set_group(Call& call, std::int64_t process, std::int64_t group) {
  return is_process_id(call, 1, process, 0) && is_process_id(call, 2, group, 0) && may_change(call) &&
         succeeded(call, setpgid(static_cast<pid_t>(process), static_cast<pid_t>(group)) == 0);
}

// PHP takes -1 for the largest id.
template <auto change>
bool set_id(Call& call, std::int64_t id) {
  if (id < -1 || id > UINT32_MAX) return fail(call, EINVAL);
  return may_change(call) && succeeded(call, change(static_cast<uid_t>(id)) == 0);
}

Value machine_names(Call& call) {
  utsname names{};
  if (!may_look(call) || !succeeded(call, uname(&names) >= 0)) return false;
  const std::initializer_list<std::pair<const char*, const char*>> fields{
      {"sysname", names.sysname}, {"nodename", names.nodename}, {"release", names.release},
      {"version", names.version}, {"machine", names.machine},   {"domainname", platform::domain_name_in(names)}};
  Array array = Array::hash(call.heap(), fields.size());
  for (const auto& [name, text] : fields) array->set_text(name, call.string(text));
  return array;
}

Value clock_ticks(Call& call) {
  if (!may_look(call)) return false;
  tms used{};
  Array array = Array::hash(call.heap(), 5);
  array->set_text("ticks", times(&used));
  array->set_text("utime", used.tms_utime);
  array->set_text("stime", used.tms_stime);
  array->set_text("cutime", used.tms_cutime);
  array->set_text("cstime", used.tms_cstime);
  return array;
}

String controlling_terminal(Call& call) {
  std::array<char, L_ctermid> path{};
  return call.string(ctermid(path.data()));
}

std::int64_t last_error(Call& call) { return call.vm().state<LastError>().number; }
String error_text(Call& call, std::int64_t number) { return call.string(std::strerror(static_cast<int>(number))); }

constexpr auto functions = builtin_table(
    builtin<send_signal>("posix_kill(int $process_id, int $signal): bool"), builtin<own_id>("posix_getpid(): int"),
    builtin<id_of<getppid>>("posix_getppid(): int"), builtin<id_of<getuid>>("posix_getuid(): int"),
    builtin<id_of<geteuid>>("posix_geteuid(): int"), builtin<id_of<getgid>>("posix_getgid(): int"),
    builtin<id_of<getegid>>("posix_getegid(): int"), builtin<id_of<getpgrp>>("posix_getpgrp(): int"),
    builtin<set_id<setuid>>("posix_setuid(int $user_id): bool"),
    builtin<set_id<seteuid>>("posix_seteuid(int $user_id): bool"),
    builtin<set_id<setgid>>("posix_setgid(int $group_id): bool"),
    builtin<set_id<setegid>>("posix_setegid(int $group_id): bool"), builtin<start_session>("posix_setsid(): int"),
    builtin<set_group>("posix_setpgid(int $process_id, int $process_group_id): bool"),
    builtin<id_for_process<getpgid>>("posix_getpgid(int $process_id): int|false"),
    builtin<session_of>("posix_getsid(int $process_id): int|false"),
    builtin<machine_names>("posix_uname(): array|false"), builtin<clock_ticks>("posix_times(): array|false"),
    builtin<controlling_terminal>("posix_ctermid(): string|false"), builtin<last_error>("posix_get_last_error(): int"),
    builtin<last_error>("posix_errno(): int"), builtin<error_text>("posix_strerror(int $error_code): string"));

}  // namespace

extern constexpr Builtins process_builtins{.functions = functions};

}  // namespace minphp::posix
