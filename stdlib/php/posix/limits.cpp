// The limits of the process and of the system.
#include <unistd.h>

#include "base/platform/unix_extras.h"
#include "stdlib/php/posix/last_error.h"

namespace minphp::posix {
namespace {

namespace number = platform::number;

Value shown(Call& call, rlim_t limit) {
  return limit == RLIM_INFINITY ? Value(call.string("unlimited")) : Value(static_cast<std::int64_t>(limit));
}

Value get_limits(Call& call, std::optional<std::int64_t> resource) {
  if (!may_look(call)) return false;
  rlimit limit{};
  if (resource) {
    if (!succeeded(call, getrlimit(static_cast<int>(*resource), &limit) == 0)) return false;
    return Array::list(call.heap(), std::array{shown(call, limit.rlim_cur), shown(call, limit.rlim_max)});
  }
  const std::initializer_list<std::pair<const char*, int>> names{{"core", RLIMIT_CORE},
                                                                 {"data", RLIMIT_DATA},
                                                                 {"stack", RLIMIT_STACK},
                                                                 {"totalmem", RLIMIT_AS},
                                                                 {"rss", number::resident_limit},
                                                                 {"maxproc", number::processes_limit},
                                                                 {"memlock", number::locked_memory_limit},
                                                                 {"cpu", RLIMIT_CPU},
                                                                 {"filesize", RLIMIT_FSIZE},
                                                                 {"openfiles", RLIMIT_NOFILE}};
  Array all = Array::hash(call.heap());
  for (const auto& [name, each] : names) {
    getrlimit(each, &limit);
    all->set_text(concat("soft ", name), shown(call, limit.rlim_cur));
    all->set_text(concat("hard ", name), shown(call, limit.rlim_max));
  }
  return all;
}

Result<bool> set_limit(Call& call, std::int64_t resource, std::int64_t soft, std::int64_t hard) {
  if (soft < -1 || hard < -1) return call.value_error(soft < -1 ? 2 : 3, "must be greater or equal to -1");
  if (hard > -1 && soft > hard) return call.value_error(2, "must be lower or equal to ", hard);
  const rlimit limit{static_cast<rlim_t>(soft), static_cast<rlim_t>(hard)};
  return may_change(call) && succeeded(call, setrlimit(static_cast<int>(resource), &limit) == 0);
}

std::int64_t system_limit(Call& call, std::int64_t name) {
  return may_look(call) ? sysconf(static_cast<int>(name)) : -1;
}

constexpr auto functions =
    builtin_table(builtin<get_limits>("posix_getrlimit(?int $resource = null): array|false"),
                  builtin<set_limit>("posix_setrlimit(int $resource, int $soft_limit, int $hard_limit): bool"),
                  builtin<system_limit>("posix_sysconf(int $conf_id): int"));

constexpr auto constants = builtin_table(
    constant("POSIX_RLIMIT_AS", RLIMIT_AS), constant("POSIX_RLIMIT_CORE", RLIMIT_CORE),
    constant("POSIX_RLIMIT_CPU", RLIMIT_CPU), constant("POSIX_RLIMIT_DATA", RLIMIT_DATA),
    constant("POSIX_RLIMIT_FSIZE", RLIMIT_FSIZE), constant("POSIX_RLIMIT_LOCKS", number::locks_limit),
    constant("POSIX_RLIMIT_MEMLOCK", number::locked_memory_limit),
    constant("POSIX_RLIMIT_MSGQUEUE", number::message_queue_limit), constant("POSIX_RLIMIT_NICE", number::nice_limit),
    constant("POSIX_RLIMIT_NOFILE", RLIMIT_NOFILE), constant("POSIX_RLIMIT_NPROC", number::processes_limit),
    constant("POSIX_RLIMIT_RSS", number::resident_limit),
    constant("POSIX_RLIMIT_RTPRIO", number::real_time_priority_limit),
    constant("POSIX_RLIMIT_RTTIME", number::real_time_limit),
    constant("POSIX_RLIMIT_SIGPENDING", number::pending_signals_limit), constant("POSIX_RLIMIT_STACK", RLIMIT_STACK),
    constant("POSIX_RLIMIT_INFINITY", -1), constant("POSIX_SC_ARG_MAX", _SC_ARG_MAX),
    constant("POSIX_SC_CHILD_MAX", _SC_CHILD_MAX), constant("POSIX_SC_CLK_TCK", _SC_CLK_TCK),
    constant("POSIX_SC_PAGESIZE", _SC_PAGESIZE), constant("POSIX_SC_NPROCESSORS_CONF", _SC_NPROCESSORS_CONF),
    constant("POSIX_SC_NPROCESSORS_ONLN", _SC_NPROCESSORS_ONLN), constant("POSIX_SC_OPEN_MAX", _SC_OPEN_MAX));

}  // namespace

extern constexpr Builtins limit_builtins{.functions = functions, .constants = constants};

}  // namespace minphp::posix
