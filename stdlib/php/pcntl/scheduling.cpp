// The priorities of processes, and the processors that they run on.
#include "base/platform/unix_extras.h"
#include "stdlib/php/pcntl/calls.h"

namespace minphp::pcntl {
namespace {

bool is_priority_mode(Call& call, std::size_t argument, std::int64_t mode) {
  if (mode == PRIO_PGRP || mode == PRIO_USER || mode == PRIO_PROCESS) return may_use_processes(call);
  call.value_error(argument, "must be one of PRIO_PGRP, PRIO_USER, or PRIO_PROCESS");
  return false;
}

bool fail_for_priority(Call& call, int error) {
  call.warning("Error ", error, ": ",
               error == ESRCH   ? "No process was located using the given parameters"
               : error == EPERM ? "A process was located, but neither its effective nor real user ID matched the "
                                  "effective user ID of the caller"
                                : "Only a super user may attempt to increase the process priority");
  return fail(call, error);
}

Value get_priority(Call& call, std::optional<std::int64_t> process, std::int64_t mode) {
  if (!is_priority_mode(call, 2, mode)) return false;
  errno = 0;
  const int priority = getpriority(static_cast<int>(mode), static_cast<id_t>(process.value_or(0)));
  return errno == 0 ? Value(priority) : Value(fail_for_priority(call, errno));
}

bool set_priority(Call& call, std::int64_t priority, std::optional<std::int64_t> process, std::int64_t mode) {
  if (!is_priority_mode(call, 3, mode)) return false;
  const auto bounded = static_cast<int>(std::clamp<std::int64_t>(priority, INT32_MIN, INT32_MAX));
  return setpriority(static_cast<int>(mode), static_cast<id_t>(process.value_or(0)), bounded) == 0 ||
         fail_for_priority(call, errno);
}

bool fail_for_processors(Call& call, int error, std::int64_t process) {
  if (error == ESRCH) {
    call.value_error(1, "invalid process (", process, ")");
  } else if (error == EINVAL) {
    call.value_error(2, "invalid cpu affinity mask size or unmapped cpu id(s)");
  } else {
    call.warning("Calling process not having the proper privileges");
  }
  return fail(call, error);
}

Value get_processors(Call& call, std::optional<std::int64_t> process) {
  if (!may_use_processes(call)) return false;
  const auto processors = platform::allowed_processors(static_cast<pid_t>(process.value_or(0)));
  if (!processors) return fail_for_processors(call, errno, process.value_or(0));
  Array list(call.heap());
  for (const int processor : *processors) list->append(processor);
  return list;
}

Result<bool> set_processors(Call& call, std::optional<std::int64_t> process, const Array& ids) {
  if (ids.empty()) return call.value_error(2, "must not be empty");
  const int count = platform::processor_count();
  std::vector<int> processors;
  for (const auto [key, element] : ids) {
    const Value& given = element.dereferenced();
    if (!given.is_int() && !given.is_string()) {
      return call.type_error(2, "value must be of type int|string, ", value_name(given), " given");
    }
    const std::optional<std::int64_t> id = given.is_int() ? given.as_int() : parse_integer_key(given.as_string());
    if (!id) return call.value_error(2, "cpu id invalid value (", given.as_string(), ")");
    if (*id < 0 || *id >= count) return call.value_error(2, "cpu id must be between 0 and ", count, " (", *id, ")");
    processors.push_back(static_cast<int>(*id));
  }
  if (!may_use_processes(call)) return false;
  return platform::allow_processors(static_cast<pid_t>(process.value_or(0)), processors) ||
         fail_for_processors(call, errno, process.value_or(0));
}

std::int64_t present_processor(Call& call) { return may_use_processes(call) ? platform::present_processor() : -1; }

constexpr auto functions = builtin_table(
    builtin<get_priority>("pcntl_getpriority(?int $process_id = null, int $mode = PRIO_PROCESS): int|false"),
    builtin<set_priority>("pcntl_setpriority(int $priority, ?int $process_id = null, int $mode = PRIO_PROCESS): bool"),
    builtin<get_processors>("pcntl_getcpuaffinity(?int $process_id = null): array|false"),
    builtin<set_processors>("pcntl_setcpuaffinity(?int $process_id = null, array $cpu_ids = []): bool"),
    builtin<present_processor>("pcntl_getcpu(): int"));

}  // namespace

extern constexpr Builtins scheduling_builtins{.functions = functions};

}  // namespace minphp::pcntl
